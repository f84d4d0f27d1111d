"""The native stages, under a name that has a stub."""

from .._native import _cluster

MAX_PARTITIONS = _cluster.MAX_PARTITIONS
Coordinator = _cluster.Coordinator
Misread = _cluster.Misread
PartitionSorter = _cluster.PartitionSorter
SplitReader = _cluster.SplitReader
count_lines = _cluster.count_lines
find_storage = _cluster.find_storage
inspect = _cluster.inspect

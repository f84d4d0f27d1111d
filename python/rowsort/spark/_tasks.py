"""What runs on the executors.

A fault in the table is returned, not raised: another try would only meet it again, and the driver
decides which fault comes first. A FileError is raised, so that Spark tries again.
"""

import os
import pickle
import uuid
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeVar

from .._errors import InputError, LimitError, UsageError
from . import _stages
from ._cluster import Dealt
from ._job import Keywords, SharedFile
from ._splits import Split

Result = TypeVar("Result")


class Outcome(NamedTuple):
    """What came of reading a split from `begin`."""

    number: int
    begin: int
    end: int = 0
    findings: bytes = b""
    fault: Exception | None = None


class Probe(NamedTuple):
    split: Split
    begins: frozenset[int]
    searches: bool  # for more begins to try


class Part(NamedTuple):
    path: bytes
    rows: int
    is_empty: bool


@dataclass(frozen=True)
class Tasks:
    options: Keywords
    blueprint: bytes

    def inspect(self, rate: float, file: SharedFile) -> bytes | Exception:
        return _held(lambda: _stages.inspect(self._options(), self.blueprint, file, rate))

    def count_lines(self, extent: tuple[SharedFile, int, int]) -> int:
        return _stages.count_lines(self._options(), *extent)

    def deal(self, outcomes_to: int, blob_bytes: int, splits: Sequence[Split]) -> Dealt:
        """Each split's outcome crosses the shuffle too, so it always matches the blobs."""
        for split in splits:
            outcome = yield from self._deal_split(split, blob_bytes)
            yield outcomes_to, pickle.dumps(outcome)

    def find_fault(self, split: Split) -> Outcome:
        return _read(split, split.begin, self._reader(split).deal, split.position)

    def survey(self, keys: list[int], split: Split) -> Outcome:
        return _read(split, split.begin, self._reader(split).survey, keys)

    def probe(self, probe: Probe) -> list[Outcome]:
        """Finds where a split would end, from each of several begins."""
        split, reader = probe.split, self._reader(probe.split)
        begins = probe.begins.union(reader.possible_starts(split.begin) if probe.searches else ())
        no_keys: list[int] = []
        return [_read(split, begin, reader.survey, no_keys) for begin in begins]

    def write_part(
        self,
        attempts: bytes,
        tops: dict[int, bytes],
        footers: dict[int, bytes],
        partition: int,
        blobs: Iterable[bytes],
    ) -> Part:
        sorter = _stages.PartitionSorter(self._options(), self.blueprint, partition)
        for blob in blobs:
            sorter.add(blob)
        path = os.path.join(attempts, f"{partition}-{uuid.uuid4().hex}".encode())
        top, footer = tops.get(partition, b""), footers.get(partition, b"")
        rows = sorter.write(path, top, footer)
        return Part(path, rows, not (rows or top or footer))

    def _deal_split(
        self, split: Split, blob_bytes: int
    ) -> Generator[tuple[int, bytes], None, Outcome]:
        reader = self._reader(split)
        begin = reader.guess_start(split.begin) if split.is_guess else split.begin
        outcome = _read(split, begin, reader.deal, split.position)
        ranks = count(split.number << 32)
        while outcome.fault is None and (blob := reader.next_blob(next(ranks), blob_bytes)):
            yield blob
        return outcome

    def _reader(self, split: Split) -> _stages.SplitReader:
        file, _, size, _, data_end = split.source
        return _stages.SplitReader(self._options(), self.blueprint, file, size, data_end)

    def _options(self) -> Keywords:
        """Temporary files go beside Spark's own, unless the user says where."""
        scratch = os.environ.get("SPARK_LOCAL_DIRS", "").partition(",")[0]
        if self.options.get("temp_dir") is not None or not os.path.isdir(scratch):
            return self.options
        return {**self.options, "temp_dir": scratch}


def load_outcomes(_partition: int, pickles: Iterable[bytes]) -> list[Outcome]:
    return [pickle.loads(one) for one in pickles]


def _held(stage: Callable[[], Result]) -> Result | Exception:
    try:
        return stage()
    except (InputError, LimitError, UsageError, _stages.IllFormedQuotes) as fault:
        return fault.with_traceback(None)


def _read(
    split: Split,
    begin: int,
    stage: Callable[[int, int, bool, Result], tuple[int, bytes]],
    argument: Result,
) -> Outcome:
    read = _held(lambda: stage(begin, split.stop, split.is_guess, argument))
    if isinstance(read, Exception):
        return Outcome(split.number, begin, fault=read)
    return Outcome(split.number, begin, *read)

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
from ._cluster import Blobs
from ._folder import Folder
from ._job import Keywords, SharedFile
from ._splits import Split

Result = TypeVar("Result")


class Outcome(NamedTuple):
    """What came of reading a split from `begin`."""

    number: int
    begin: int
    end: int = 0
    stats: bytes = b""
    rows: int = 0
    fault: Exception | None = None


class Probe(NamedTuple):
    split: Split
    begins: frozenset[int]
    searches: bool  # for more begins to try


class Margins(NamedTuple):
    """What stays above and below the sorted rows."""

    first_top: bytes
    later_top: bytes  # of every other part
    footer: bytes
    last_partition: int


class Part(NamedTuple):
    attempt: str
    rows: int
    is_empty: bool


@dataclass(frozen=True)
class Tasks:
    options: Keywords
    plan: bytes
    folder: Folder

    def inspect(self, rate: float, file: SharedFile) -> bytes | Exception:
        return _held(lambda: _stages.inspect(self._options(), self.plan, file, rate))

    def count_lines(self, extent: tuple[SharedFile, int, int]) -> int:
        return _stages.count_lines(self._options(), self.plan, *extent)

    def partition(self, outcomes_to: int, blob_bytes: int, splits: Sequence[Split]) -> Blobs:
        """Each split's outcome crosses the shuffle too, so it always matches the blobs."""
        self.folder.check_access()  # now, and not after the shuffle
        for split in splits:
            outcome = yield from self._partition_split(split, blob_bytes)
            yield outcomes_to, pickle.dumps(outcome)

    def find_fault(self, split: Split) -> Outcome:
        return _read(split, split.begin, self._reader(split).partition, split.position, 0)

    def count_rows(self, split: Split) -> Outcome:
        reader = self._reader(split)
        return _read(split, _first_guess(reader, split), reader.profile, [])

    def profile(self, keys: list[int], split: Split) -> Outcome:
        return _read(split, split.begin, self._reader(split).profile, keys)

    def probe(self, probe: Probe) -> list[Outcome]:
        """Finds where a split would end, from each of several begins."""
        split, reader = probe.split, self._reader(probe.split)
        begins = probe.begins.union(reader.possible_starts(split.begin) if probe.searches else ())
        return [_read(split, begin, reader.profile, []) for begin in begins]

    def write_part(self, margins: Margins, partition: int, blobs: Iterable[bytes]) -> Part:
        top = margins.later_top if partition else margins.first_top
        footer = margins.footer if partition == margins.last_partition else b""
        attempt, rows = self._write(partition, top, blobs, footer)
        return Part(attempt, rows, not (rows or footer or top != margins.later_top))

    def write_title(self, title: bytes) -> str:
        """Returns the attempt."""
        return self._write(None, title, (), b"")[0]

    def _write(
        self, partition: int | None, top: bytes, blobs: Iterable[bytes], footer: bytes
    ) -> tuple[str, int]:
        options = self._options()
        sorter = _stages.PartitionSorter(options, self.plan, partition or 0)
        for blob in blobs:
            sorter.add(blob)
        attempt = f"{'title' if partition is None else partition}-{uuid.uuid4().hex}"
        with self.folder.attempt(attempt, options.get("temp_dir")) as path:
            return attempt, sorter.write(path, top, footer)

    def _partition_split(
        self, split: Split, blob_bytes: int
    ) -> Generator[tuple[int, bytes], None, Outcome]:
        reader = self._reader(split)
        begin = _first_guess(reader, split)
        outcome = _read(split, begin, reader.partition, split.position, split.rows_before)
        ranks = count(split.number << 32)
        while outcome.fault is None and (blob := reader.next_blob(next(ranks), blob_bytes)):
            yield blob
        return outcome

    def _reader(self, split: Split) -> _stages.SplitReader:
        file, _, size, _, data_end = split.source
        return _stages.SplitReader(self._options(), self.plan, file, size, data_end)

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
    except (InputError, LimitError, UsageError, _stages.Misread) as fault:
        return fault.with_traceback(None)


def _first_guess(reader: _stages.SplitReader, split: Split) -> int:
    return reader.guess_start(split.begin) if split.is_guess else split.begin


def _read(
    split: Split, begin: int, stage: Callable[..., tuple[int, bytes, int]], *arguments: object
) -> Outcome:
    read = _held(lambda: stage(begin, split.stop, split.is_guess, *arguments))
    if isinstance(read, Exception):
        return Outcome(split.number, begin, fault=read)
    return Outcome(split.number, begin, *read)

"""The order of a sort's jobs: inspect, scan until the types are certain, then write."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from .._errors import InputError
from .._report import Report
from . import _sizes, _splits, _stages
from ._cluster import Cluster, Shuffle
from ._job import Job
from ._sizes import Sizes
from ._splits import Source, Split
from ._starts import Starts
from ._tasks import Margins, Outcome, Part, Tasks, load_outcomes

# Only the size of the sample depends on it.
_USUAL_PACKING = 4


def run(job: Job, cluster: Cluster, sizes: Sizes | None = None) -> Report:
    with job.folder.claim():
        if report := _Sort(job, cluster, sizes or Sizes()).run():
            return report
        job.redetect()
        if report := _Sort(job, cluster, sizes or Sizes()).run():
            return report
        raise InputError("an input changed while it was being read")


class _Sort:
    """One table under one format."""

    def __init__(self, job: Job, cluster: Cluster, sizes: Sizes) -> None:
        self._job = job
        self._coordinator = job.coordinator
        self._cluster = cluster
        self._sizes = sizes
        self._sources: list[Source] = []
        self._splits: list[Split] = []
        self._data_bytes = self._task_bytes = self._partitions = 0

    def run(self) -> Report | None:
        """None, with nothing written, if a row contradicts the format."""
        if not self._inspect():
            return None
        self._coordinator.guess_types()
        self._cut()
        if self._job.is_given("shuffle") or self._coordinator.numbers_rows():
            self._number_rows()
        while (keys := self._coordinator.next_scan()) is not None:
            if keys:
                stats = self._profile(keys)
            elif partitioned := self._partition():
                shuffle, stats = partitioned
            else:
                return None
            self._coordinator.take(stats)
        self._job.check_inputs()
        report = self._coordinator.report(self._line_at)
        parts = self._write(shuffle)
        # Under an indented tree, the parts count subtrees.
        drops_rows = any(map(self._job.is_given, ("unique", "count", "since", "until")))
        written = sum(part.rows for part in parts) if drops_rows else report.rows
        return replace(report, rows_written=written)

    def _tasks(self) -> Tasks:
        return Tasks(self._job.options, self._coordinator.plan(), self._job.folder)

    def _shares(self, total: int, aim: int) -> int:
        return _sizes.shares(total, aim, self._cluster.cores())

    def _inspect(self) -> bool:
        files, storage, sizes = self._job.files, self._job.storage, self._sizes
        likely = sum(size * (_USUAL_PACKING if is_packed else 1) for size, is_packed in storage)
        rate = sizes.sample_bytes(self._shares(likely, sizes.partition_bytes)) / max(likely, 1)
        inspect = partial(self._tasks().inspect, rate)
        is_light = len(files) <= sizes.driver_files and not any(packed for _, packed in storage)
        inspections = map(inspect, files) if is_light else self._cluster.map(inspect, files)
        for file, (_, is_packed), inspection in zip(files, storage, inspections, strict=True):
            if isinstance(inspection, _stages.Misread):
                return False
            if isinstance(inspection, Exception):
                raise inspection
            size, begin, end = self._coordinator.add(inspection)
            self._sources.append(Source(file, is_packed, size, begin, end))
            self._data_bytes += end - begin
        return True

    def _cut(self) -> None:
        tasks = self._shares(self._data_bytes, self._sizes.task_bytes)
        self._task_bytes = self._data_bytes // tasks + 1
        self._splits = _splits.cut(self._sources, self._sizes.split_bytes or self._task_bytes)

    def _number_rows(self) -> None:
        """row(), and a row's place in a random order, follow from the count of rows before it."""
        tasks = self._tasks()
        starts = Starts(self._splits, self._cluster.map(tasks.count_rows, self._splits))
        splits = starts.correct(partial(self._cluster.map, tasks.probe))
        # After a fault, which partitioning will report, the counts are missing.
        counts = {split.number: outcome.rows for split, outcome in starts.confirmed() or ()}
        self._splits, before = [], 0
        for split in splits:
            self._splits.append(split._replace(rows_before=before))
            before += counts.get(split.number, 0)

    def _partition(self) -> tuple[Shuffle, list[bytes]] | None:
        """Returns a shuffle of every row, once, and the stats of its splits."""
        aim = self._shares(self._data_bytes, self._sizes.partition_bytes)
        self._partitions = outcomes_to = self._coordinator.choose_routes(aim)
        tasks = self._tasks()
        scatter = partial(tasks.partition, outcomes_to, self._sizes.blob_bytes)
        while True:  # corrected splits are no guesses, so the second round is the last
            bundles = _splits.bundle(self._splits, self._task_bytes)
            shuffle = self._cluster.shuffle(scatter, bundles, self._partitions + 1)
            (outcomes,) = shuffle.reduce(load_outcomes, [outcomes_to])
            starts = Starts(self._splits, outcomes)
            chain = starts.confirmed()
            if chain and isinstance(chain[-1][1].fault, _stages.Misread):
                return None
            if chain and chain[-1][1].fault is not None:
                self._raise_fault(*chain[-1])
            if chain is not None and _is_all_that_was_shuffled(chain, outcomes):
                self._splits = [split for split, _ in chain]
                return shuffle, [outcome.stats for _, outcome in chain]
            self._splits = starts.correct(partial(self._cluster.map, tasks.probe))

    def _write(self, shuffle: Shuffle) -> list[Part]:
        top, footer = self._coordinator.margins()
        title, first_top, later_top = b"", top, b""
        if self._job.header_in_each_part:
            title, first_top, later_top = self._coordinator.divide_top()
        margins = Margins(first_top, later_top, footer, self._partitions - 1)
        tasks = self._tasks()
        parts = shuffle.reduce(partial(tasks.write_part, margins), range(self._partitions))
        filled = [part for part in parts if not part.is_empty] or parts[:1]
        files = {f"part-{number:05}": part.attempt for number, part in enumerate(filled)}
        if title:  # Spark's reader skips a name that starts with _
            (files["_title"],) = self._cluster.map(tasks.write_title, [title])
        self._job.folder.publish(files)
        return parts

    def _raise_fault(self, split: Split, outcome: Outcome) -> None:
        """A guessed split is read again from its confirmed start, which gives the right line."""
        was_guess = any(old.is_guess for old in self._splits if old.number == split.number)
        again = self._cluster.map(self._tasks().find_fault, [split]) if was_guess else []
        _raise_first([*again, outcome])

    def _profile(self, keys: list[int]) -> list[bytes]:
        outcomes = self._cluster.map(partial(self._tasks().profile, keys), self._splits)
        _raise_first(outcomes)
        return [outcome.stats for outcome in outcomes]

    def _line_at(self, number: int, offset: int) -> int:
        source, count_lines = self._sources[number], self._tasks().count_lines
        if offset <= self._sizes.driver_bytes and not source.is_packed:
            return 1 + count_lines((source.file, 0, offset))
        step = offset + 1 if source.is_packed else self._task_bytes
        extents = [(source.file, at, min(at + step, offset)) for at in range(0, offset, step)]
        return 1 + sum(self._cluster.map(count_lines, extents))


def _is_all_that_was_shuffled(chain: list[tuple[Split, Outcome]], outcomes: list[Outcome]) -> bool:
    """A split that lies inside one long row has no rows, though a wrong guess may find some."""
    confirmed = {split.number for split, _ in chain}
    others = (outcome for outcome in outcomes if outcome.number not in confirmed)
    return all(outcome.fault is not None or outcome.end == outcome.begin for outcome in others)


def _raise_first(outcomes: Iterable[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.fault is not None:
            raise outcome.fault

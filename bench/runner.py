"""One run of the benchmark: its settings, its entrants and its record of every timing."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bench import check, measure, peers, store
from bench.cases import Case
from bench.data.incidents import Incident
from bench.measure import Command
from bench.race import Entrant, Results, Timer, race
from bench.store import Input

ROWSORT = "rowsort"
DEFAULT = "rowsort, default"
COPY = "copy"


@dataclass
class Runner:
    """The data folder must be the working directory.

    DuckDB and ClickHouse expand patterns in file names, so they are given only names made here.
    """

    binary: Path
    scratch: Path  # For outputs and spill files.
    chart: Path
    scale: float
    runs: int
    only: Sequence[str]
    with_peers: bool
    baseline: Sequence[str] = ()  # Another build, with any options that it needs.
    races: dict[str, Results] = field(default_factory=dict)

    @property
    def output(self) -> Path:
        return self.scratch / "sorted"

    def wants(self, case: Case | Incident) -> bool:
        return not self.only or case.name in self.only

    def prepare(self, case: Case) -> Input:
        return store.prepare(case.scaled(self.scale), Path())

    def rowsort_command(self, case: Case, path: Path, *options: str) -> Command:
        arguments = (str(self.binary), "-T", str(self.scratch), *_options(case), *options)
        if case.piped:
            return Command(arguments, self.output, ("cat", str(path)), prints="piped")
        if case.check_only:
            return Command((*arguments, str(path)), self.output, prints="redirected")
        return Command((*arguments, str(path), "-o", str(self.output)), self.output)

    def rowsort(self, source: Input, *options: str, name: str = ROWSORT) -> Entrant:
        command = self.rowsort_command(source.case, source.path, *options)
        if source.case.check_only:
            return Entrant(name, command, verify=check.silent)
        return Entrant(name, command, verify=partial(check.exact, source.answer_digest))

    def by_default(self, case: Case) -> Entrant:
        """rowsort in its own order of text."""
        return self.rowsort(self.prepare(replace(case, alphabetical=True)), name=DEFAULT)

    def peers(self, source: Input) -> list[Entrant]:
        verify = partial(check.key_order, source.case)
        return [
            Entrant(name, peers.COMMANDS[name](source, self.output), is_peer=True, verify=verify)
            for name in source.case.peers
            if self.with_peers
        ]

    def copy(self, source: Input) -> Entrant:
        # Not cp, which may share the blocks and move no bytes.
        arguments = ("dd", f"if={source.path}", f"of={self.output}", "bs=1M")
        return Entrant(COPY, Command(arguments, self.output))

    def race(
        self,
        title: str,
        entrants: Sequence[Entrant],
        *,
        runs: int | None = None,
        stop_slow_peers: bool = True,
        timer: Timer = measure.watched,
    ) -> Results:
        print(f"bench: {title}", file=sys.stderr)
        results = race(entrants, runs or self.runs, stop_slow_peers=stop_slow_peers, timer=timer)
        self.races[title] = results
        return results

    def faults(self) -> list[str]:
        """A peer may fail. rowsort may not, and nobody may be wrong."""
        return [
            f"{title}: {result.name}: {result.failure}"
            for title, results in self.races.items()
            for result in results.values()
            if result.wrong or (result.failure and not result.is_peer)
        ]


def _options(case: Case) -> list[str]:
    keys = ",".join(
        key.column + (key.kind.rowsort and f":{key.kind.rowsort}") + "+-"[key.descending]
        for key in case.keys
    )
    options = [] if case.default_keys else ["-k", keys]
    if not case.alphabetical:
        options += ["--collate", "text"]
    if case.memory_mib:
        options += ["-S", f"{case.memory_mib}M"]
    if case.limit:
        options += ["--limit", str(case.limit)]
    if case.tree:
        options += ["--tree", case.tree]
    if case.check_only:
        options.append("--check")
    return options

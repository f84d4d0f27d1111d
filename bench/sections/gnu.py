"""GNU mode beside GNU sort: the same command line, cores and memory, and the same bytes out."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bench import check, measure, store
from bench.cases import GNU_SORT, LOGS, SCORES, Case
from bench.check import WrongOutput
from bench.data import cells
from bench.data.cells import Random
from bench.data.sheet import Sheet
from bench.data.table import Table
from bench.keys import INTEGER, TEXT, Key
from bench.measure import Command
from bench.race import Entrant
from bench.report import Report, duration, peak, time_ratio, times
from bench.runner import ROWSORT, Runner

_ENGLISH = "en_US.UTF-8"
_SHARDS = 16
_SMALL_RUNS_FACTOR = 100
_SMALL_SLOWDOWN = 1.3
_BY_SCORE = "-t, -k5,5nr -k1,1"


def _numbers(random: Random, rows: int) -> Sheet:
    return Sheet(pl.DataFrame({"n": cells.integers(random, -(10**9), 10**9, rows)}))


def _paragraphs(random: Random, rows: int) -> Sheet:
    """Lines of about 2 KB, of words with accents."""
    words = cells.words(random, 5_000, 3, cells.ACCENTED)
    parts = [part for _ in range(260) for part in (cells.pick(random, words, rows), " ")]
    return Sheet(pl.DataFrame({"text": cells.join(*parts)}))


_PARAGRAPHS = Case("paragraphs", Table("paragraphs", 50_000, _paragraphs), (Key("text", TEXT),))
_SHORT = SCORES.with_rows(8_000_000)
_LONG = LOGS.with_rows(1_800_000)
_NUMBERS = Case("numbers", Table("numbers", 20_000_000, _numbers), (Key("n", INTEGER),))


@dataclass(frozen=True)
class _Work:
    case: Case
    options: str
    speedup: float
    locale: str = "C"
    memory: str = "60%"


_WORKS = (
    _Work(_SHORT, "", 5),
    _Work(_LONG, "", 5),
    _Work(_SHORT, "-u", 5),
    _Work(_NUMBERS, "-n", 8),
    _Work(_SHORT, _BY_SCORE, 10),
    _Work(_SHORT, "", 5, _ENGLISH),
    _Work(_LONG, "", 5, _ENGLISH),
    _Work(_PARAGRAPHS, "", 1, _ENGLISH),
    _Work(_SHORT, "", 4, memory="64M"),
    _Work(_SHORT, _BY_SCORE, 4, memory="64M"),
    _Work(_SHORT, "-m", 2),
)


def run(runner: Runner) -> list[Report]:
    locales = runner.scratch.resolve()
    subprocess.run(["localedef", "-i", "en_US", "-f", "UTF-8", locales / _ENGLISH], check=True)
    report = Report(
        "GNU mode",
        f"`rowsort --gnu` and GNU sort write to a redirected file. `-m` has {_SHARDS} inputs.",
    )
    for work in (work for work in _WORKS if runner.wants(work.case)):
        source = runner.prepare(work.case)
        paths = _shards(source.path, runner.scratch) if work.options == "-m" else [source.path]
        words = [*work.options.split(), "-S", work.memory, "-T", str(runner.scratch)]
        env = ("env", f"LOCPATH={locales}", f"LC_ALL={work.locale}")
        title = f"gnu/{work.case.name} {work.options} {work.locale} {work.memory}"
        results = runner.race(title, _entrants(runner, [*words, *map(str, paths)], env))
        ours, theirs = results[ROWSORT], results.get(GNU_SORT)
        report.rows.append(
            {
                "input": f"{work.case.name}, {source.size / 1e6:.0f} MB",
                "options": f"`{work.options} -S {work.memory}`".replace("` ", "`"),
                "locale": work.locale,
                ROWSORT: duration(ours),
                "peak": peak(ours),
                GNU_SORT: duration(theirs),
                "its peak": peak(theirs),
                "target": f"{work.speedup}×",
                "speed-up": times(time_ratio(theirs, ours), at_least=work.speedup),
            }
        )
    return [report, _small(runner)]


def _small(runner: Runner) -> Report:
    runs = runner.runs * _SMALL_RUNS_FACTOR
    report = Report(
        "GNU mode on 1,000 lines",
        f"Median of {runs} runs. Target: at most {_SMALL_SLOWDOWN}× GNU sort's time.",
    )
    for case in filter(runner.wants, (SCORES, LOGS)):
        entrants = _entrants(runner, [str(store.prepare(case.with_rows(1_000), Path()).path)])
        results = runner.race(f"gnu/small {case.name}", entrants, runs=runs, timer=measure.bare)
        ours, theirs = results[ROWSORT], results.get(GNU_SORT)
        report.rows.append(
            {
                "input": case.name,
                ROWSORT: duration(ours),
                GNU_SORT: duration(theirs),
                "time ratio": times(time_ratio(ours, theirs), at_most=_SMALL_SLOWDOWN),
            }
        )
    return report


def _entrants(runner: Runner, words: list[str], env: tuple[str, ...] = ()) -> list[Entrant]:
    digests: set[str] = set()

    def agree(output: Path) -> None:
        with output.open("rb") as file:
            digests.add(check.digest(file))
        if len(digests) > 1:
            raise WrongOutput("rowsort and GNU sort wrote different bytes")

    def entrant(name: str, *program: str) -> Entrant:
        command = Command((*env, *program, *words), runner.output, prints="redirected")
        return Entrant(name, command, is_peer=name == GNU_SORT, verify=agree)

    ours = entrant(ROWSORT, str(runner.binary), "--gnu")
    return [ours, entrant(GNU_SORT, "sort")] if runner.with_peers else [ours]


def _shards(path: Path, folder: Path) -> list[Path]:
    """The file's lines, dealt in turn to files that are then sorted."""
    dealt = ("split", "-n", f"r/{_SHARDS}", "--filter=LC_ALL=C sort > $FILE")
    subprocess.run([*dealt, path, folder / "shard-"], check=True)
    return sorted(folder.glob("shard-*"))

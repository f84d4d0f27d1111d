"""Runs several programs in turn on the same work, and keeps their times."""

import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench import measure
from bench.check import WrongOutput
from bench.measure import Command, Run

# Only the fastest peer decides a ratio, so little time is spent on the others.
_REPEAT_WITHIN = 1.5
_STOP_AT = 3

Timer = Callable[[Command, float], Run]


@dataclass(frozen=True)
class Entrant:
    name: str
    command: Command
    is_peer: bool = False
    verify: Callable[[Path], None] | None = None  # Raises WrongOutput. Not timed.


@dataclass
class Result:
    name: str
    is_peer: bool
    runs: list[Run] = field(default_factory=list)
    stopped_at: float | None = None
    failure: str | None = None
    wrong: bool = False

    @property
    def seconds(self) -> float | None:
        """The median, or None for a program that did not give the right answer every time."""
        if self.failure or not self.runs:
            return None
        return statistics.median(run.seconds for run in self.runs)

    @property
    def peak_bytes(self) -> int | None:
        return max(run.peak_bytes for run in self.runs) if self.seconds else None


Results = dict[str, Result]


def race(
    entrants: Sequence[Entrant],
    runs: int,
    *,
    stop_slow_peers: bool = True,
    timer: Timer = measure.watched,
) -> Results:
    """Taking turns spreads any drift in the machine's speed evenly over the entrants."""
    results = {entrant.name: Result(entrant.name, entrant.is_peer) for entrant in entrants}
    for entrant in entrants:
        stoppable = stop_slow_peers and entrant.is_peer
        time_limit = _STOP_AT * _best_first_run(results) if stoppable else 0
        _run(entrant, results[entrant.name], timer, time_limit)
    slow = _REPEAT_WITHIN * _best_first_run(results)
    for _ in range(runs - 1):
        for entrant in entrants:
            result = results[entrant.name]
            if result.seconds and not (entrant.is_peer and result.runs[0].seconds > slow):
                _run(entrant, result, timer, 0)
    return results


def fastest_peer(results: Results) -> Result | None:
    return min(_finished_peers(results), key=lambda result: result.seconds or 0, default=None)


def _finished_peers(results: Results) -> list[Result]:
    return [result for result in results.values() if result.is_peer and result.seconds]


def _best_first_run(results: Results) -> float:
    return min((result.runs[0].seconds for result in _finished_peers(results)), default=0)


def _run(entrant: Entrant, result: Result, timer: Timer, time_limit: float) -> None:
    output = entrant.command.output
    try:
        run = timer(entrant.command, time_limit)
        if not output.exists():
            raise WrongOutput("no output file")
        # Checking a peer takes parsing its output, so once must do.
        if entrant.verify and not (entrant.is_peer and result.runs):
            entrant.verify(output)
        result.runs.append(run)
    except measure.Stopped:
        result.stopped_at = time_limit
    except (measure.Failed, WrongOutput) as error:
        result.failure = str(error)
        result.wrong = isinstance(error, WrongOutput)
        print(f"bench: {entrant.name}: {error}", file=sys.stderr)
    finally:
        # No run pays to truncate an earlier output, or waits while it is written back.
        entrant.command.remove_output()

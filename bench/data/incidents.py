"""The logs of two services over the same days: one writes Java's text, and the other JSON."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from bench.data import cells
from bench.data.cells import Random
from bench.data.table import SEED

SERVICES = ("orders.log", "gateway.json")
_DAY_MS = 24 * 3600 * 1000
_FEWEST_ENTRIES = 1_000
_LEVELS = ["INFO ", "DEBUG", "WARN ", "ERROR"]
_BUNYAN_LEVELS = ["30", "20", "40", "50"]
_OUTCOMES = ["completed", "served from the cache", "waited for a connection", "was retried"]
_EXCEPTIONS = [
    "java.io.IOException: Connection reset by peer",
    "java.sql.SQLTimeoutException: Query timed out after 30000 ms",
    "java.lang.IllegalStateException: Pool is closed",
]


@dataclass(frozen=True)
class Incident:
    name: str
    daily_entries: int  # Of each service.
    days: int = 1
    rotated: bool = False  # Each day has its own files, and the last day's are number 1.
    gzip: bool = False

    @property
    def entries(self) -> int:
        return self.daily_entries * self.days * len(SERVICES)

    def scaled(self, scale: float) -> "Incident":
        return replace(self, daily_entries=max(round(self.daily_entries * scale), _FEWEST_ENTRIES))

    def file_name(self, service: str, day: int) -> str:
        return service + f".{self.days - day}" * self.rotated + ".gz" * self.gzip

    @property
    def file_names(self) -> list[str]:
        days = reversed(range(self.days))
        names = (self.file_name(service, day) for day in days for service in SERVICES)
        return list(dict.fromkeys(names))

    def logs(self, day: int) -> list[pl.DataFrame]:
        """Each service's entries in order of time, with the columns time, request and text."""
        random = np.random.default_rng([SEED, day])
        count = self.daily_entries
        logs = []
        for place, spell in enumerate((_java, _bunyan)):
            time = cells.instants(day * _DAY_MS + np.sort(random.integers(_DAY_MS, size=count)))
            first = (day * len(SERVICES) + place) * count
            request = pl.Series(first + random.permutation(count))
            text = spell(random, cells.timestamps(time), _messages(random, request))
            logs.append(pl.DataFrame({"time": time, "request": request, "text": text}))
        return logs


def merged(logs: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(logs).sort("time", maintain_order=True)


def _messages(random: Random, request: pl.Series) -> pl.Series:
    return cells.join("request ", request, " ", cells.pick_skewed(random, _OUTCOMES, len(request)))


def _java(random: Random, stamps: pl.Series, messages: pl.Series) -> pl.Series:
    """One entry in two hundred has a stack trace."""
    rows = len(stamps)
    classes = cells.join("org.example.", cells.names(random, 300))
    traces = [_trace(random, classes) for _ in range(20)]
    return cells.join(
        stamps,
        " [worker-",
        cells.integers(random, 1, 32, rows),
        "] ",
        cells.pick_skewed(random, _LEVELS, rows),
        " ",
        cells.pick_skewed(random, classes, rows),
        " - ",
        messages,
        " in ",
        cells.long_tailed(random, 40, rows),
        " ms",
        cells.pick(random, traces + [""] * 199 * len(traces), rows),
        "\n",
    )


def _trace(random: Random, classes: pl.Series) -> str:
    def thrown() -> str:
        frames = (
            f"\n\tat {name}.run({name.rpartition('.')[2]}.java:{random.integers(20, 900)})"
            for name in cells.pick(random, classes, int(random.integers(3, 12)))
        )
        return f"{random.choice(_EXCEPTIONS)}{''.join(frames)}"

    return f"\n{thrown()}\nCaused by: {thrown()}\n\t... {random.integers(2, 40)} more"


def _bunyan(random: Random, stamps: pl.Series, messages: pl.Series) -> pl.Series:
    rows = len(stamps)
    return cells.join(
        '{"name":"gateway","hostname":"web-1","pid":4127,"level":',
        cells.pick_skewed(random, _BUNYAN_LEVELS, rows),
        ',"path":"/api/',
        cells.pick_skewed(random, cells.words(random, 200, 3), rows),
        '","ms":',
        cells.long_tailed(random, 60, rows),
        ',"msg":"',
        messages,
        '","time":"',
        stamps,
        '","v":0}\n',
    )

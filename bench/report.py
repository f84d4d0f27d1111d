"""Markdown tables of results, with the figures that miss their target marked."""

import math
from dataclasses import dataclass, field

from bench.race import Result

MIB = 1 << 20
NOTHING = "–"
_MISS = " **MISS**"


@dataclass
class Report:
    title: str
    legend: str
    # Cells by column name. The first row has every column.
    rows: list[dict[str, str]] = field(default_factory=list)

    @property
    def misses(self) -> int:
        return sum(cell.endswith(_MISS) for row in self.rows for cell in row.values())

    def markdown(self) -> str:
        header = list(self.rows[0])
        lines = [header, *([row.get(name, "") for name in header] for row in self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        table = (
            " | ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])])
            for line in lines
        )
        return f"## {self.title}\n\n{self.legend}\n\n" + "".join(f"| {text} |\n" for text in table)


def quotient(above: float | None, below: float | None) -> float | None:
    return above / below if above and below else None


def time_ratio(above: Result | None, below: Result | None) -> float | None:
    return quotient(above.seconds, below.seconds) if above and below else None


def times(ratio: float | None, at_least: float = 0, at_most: float = math.inf) -> str:
    if ratio is None:
        return NOTHING
    return _marked(f"{ratio:.2f}×", not at_least <= ratio <= at_most)


def duration(result: Result | None) -> str:
    if result is None:
        return NOTHING
    if result.stopped_at:
        return f"> {result.stopped_at:.2f} s"
    if result.seconds is None:
        return "wrong" if result.wrong else "failed"
    return seconds(result.seconds)


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.1 else f"{value:.2f} s"


def peak(result: Result | None, at_most: float = math.inf) -> str:
    if result is None or result.peak_bytes is None:
        return NOTHING
    return _marked(size(result.peak_bytes), result.peak_bytes > at_most)


def size(byte_count: float) -> str:
    return f"{byte_count / MIB:,.0f} MiB"


def exact_size(byte_count: int | None, at_most: float = math.inf) -> str:
    """Never rounds a few bytes down to nothing."""
    if byte_count is None:
        return NOTHING
    text = size(byte_count) if byte_count >= MIB else f"{byte_count:,} bytes"
    return _marked(text, byte_count > at_most)


def _marked(text: str, misses: bool) -> str:
    return text + _MISS * misses

"""Columns of realistic cells, made without a Python loop over the rows."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Random = np.random.Generator
Integers = NDArray[np.int64]

LATIN = (
    "a an ba ber chen cho da del e fa gar ha i jou ka kim la li lo ma mi na no o pa "
    "ra ri ros sa shi son ta to u va wan ya yu za zo"
)
# In NFC, so the order of the code points as written is the order of rowsort's `text`.
WORLD = "é jö ña mü ço łu ås ší đa ma ri son ан ко ва ли ми ро αλ νι κο 王 李 田 中 山 김 민"
ACCENTED = "a an ba ço da é fa gü ha jö ka lí ma mü ña no på ra ří son ší ta tô va zé"

YEAR_MS = 365 * 24 * 3600 * 1000
_START_MS = 1_704_067_200_000  # 2024-01-01


def pick(random: Random, choices: pl.Series | list[str], rows: int) -> pl.Series:
    return pl.Series(choices).gather(random.integers(len(choices), size=rows))


def pick_skewed(random: Random, choices: pl.Series | list[str], rows: int) -> pl.Series:
    """Zipf's law: the nth choice comes about 1/n as often as the first."""
    ranks = np.power(len(choices) + 1.0, random.random(rows)).astype(np.int64) - 1
    return pl.Series(choices).gather(ranks)


def join(*parts: pl.Series | str) -> pl.Series:
    return pl.select(pl.concat_str(pl.lit(part) for part in parts)).to_series()


def words(random: Random, count: int, syllables: int, alphabet: str = LATIN) -> pl.Series:
    return join(*(pick(random, alphabet.split(), count) for _ in range(syllables)))


def names(random: Random, count: int, alphabet: str = LATIN, between: str = "") -> pl.Series:
    first, second = (words(random, count, 2, alphabet).str.to_titlecase() for _ in range(2))
    return join(first, between, second)


def integers(random: Random, low: int, high: int, rows: int) -> pl.Series:
    """Uniform from `low` to `high`, both included."""
    return pl.Series(random.integers(low, high, size=rows, endpoint=True))


def long_tailed(random: Random, median: float, rows: int) -> pl.Series:
    return pl.Series((median * random.lognormal(0, 1.3, rows)).astype(np.int64))


def padded(numbers: pl.Series, width: int) -> pl.Series:
    return numbers.cast(pl.String).str.zfill(width)


def decimals(units: pl.Series, places: int) -> pl.Series:
    """Writes 1234 with two places as 12.34."""
    return join(units // 10**places, ".", padded(units % 10**places, places))


def instants(milliseconds: Integers | pl.Series) -> pl.Series:
    """The times that many milliseconds into 2024."""
    return (pl.Series(milliseconds) + _START_MS).cast(pl.Datetime("ms"))


def timestamps(times: pl.Series) -> pl.Series:
    return times.dt.to_string("%Y-%m-%dT%H:%M:%S%.3fZ")


def characters(random: Random, alphabet: bytes, width: int, rows: int) -> pl.Series:
    indices = random.integers(len(alphabet), size=rows * width, dtype=np.uint8)
    letters = indices.tobytes().translate(alphabet.ljust(256))
    return pl.Series(np.frombuffer(letters, dtype=f"S{width}")).cast(pl.String)

"""The order that rowsort's `alpha` must give, for Latin text and without ICU."""

import re
import string
import unicodedata

import polars as pl

_CHARACTERS = " _-,;:!?.'\"()[]{}@*/0" + string.ascii_lowercase
_WEIGHTS = {character: weight for weight, character in enumerate(_CHARACTERS)}


def ranks(cells: pl.Series) -> pl.Series:
    """Each cell's place among the distinct ones. An unforeseen character is a KeyError."""
    ordered = sorted(
        cells.unique(), key=lambda cell: (_weights(cell), unicodedata.normalize("NFC", cell))
    )
    return cells.cast(pl.Enum(ordered)).to_physical()


def _weights(cell: str) -> list[tuple[int, int]]:
    parts = re.findall(r"\d+|[^\u0300-\u036f]", unicodedata.normalize("NFD", cell.lower()))
    return [(_WEIGHTS["0"], int(part)) if part.isdigit() else (_WEIGHTS[part], 0) for part in parts]

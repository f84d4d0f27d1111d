"""The check of a sorted Parquet file tells the truth."""

import polars as pl
import pytest

from bench.check import WrongOutput
from bench.sections.parquet import verifier

ROWS = [(1, 3, "a"), (1, 2, "b"), (2, 9, "c")]


def verify(rows, folder):
    for name, table in {"in": ROWS[::-1], "out": rows}.items():
        pl.DataFrame(table, ["up", "down", "other"], orient="row").write_parquet(folder / name)
    verifier(folder / "in", [("up", False), ("down", True)])(folder / "out")


def test_a_right_order_passes(tmp_path):
    verify(ROWS, tmp_path)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS[:2],
        [ROWS[1], ROWS[0], ROWS[2]],
        [ROWS[2], *ROWS[:2]],
        [(1, 3, "b"), (1, 2, "a"), ROWS[2]],
    ],
)
def test_a_wrong_one_does_not(rows, tmp_path):
    with pytest.raises(WrongOutput):
        verify(rows, tmp_path)

"""A generated table in memory: its cells, what they mean, and the order a sort must give."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from bench.data.cells import Integers

ROOT = -1


@dataclass(frozen=True)
class Sheet:
    cells: pl.DataFrame
    # For a column whose cells do not order as written: the typed values they were written from.
    # Null stands for a misfit.
    values: dict[str, pl.Series] = field(default_factory=dict)
    # In a tree, the index of each row's parent, or ROOT.
    parents: Integers | None = None

    def replacing(self, **cells: pl.Series) -> "Sheet":
        """The same values, spelt another way."""
        return Sheet(self.cells.with_columns(**cells), self.values, self.parents)

    def taking(self, order: Integers) -> "Sheet":
        """The same rows in another order."""
        values = {column: series.gather(order) for column, series in self.values.items()}
        parents = self.parents
        if parents is not None:
            parents = np.where(parents == ROOT, ROOT, _inverse(order)[parents])[order]
        return Sheet(self.cells[order], values, parents)

    def order(self, columns: Sequence[str], descending: Sequence[bool]) -> Integers:
        """Row indices in stable sorted order, with any descendants under their parent."""
        keys = pl.DataFrame(
            {
                name: self.values[name] if name in self.values else self.cells[name]
                for name in columns
            }
        )
        ordered = keys.with_row_index().sort(
            [*columns, "index"], descending=[*descending, False], nulls_last=True
        )
        flat = ordered["index"].to_numpy().astype(np.int64)
        return flat if self.parents is None else depth_first(self.parents, _inverse(flat))


def depth_first(parents: Integers, ranks: Integers) -> Integers:
    """Row indices with each row before its descendants, and siblings by rank. For shallow trees."""
    depth = depths(parents)
    # paths[d] is the rank of each row's ancestor at depth d, or -1 past the row's own depth.
    paths = np.full((depth.max() + 1, len(parents)), -1, dtype=np.int32)
    for level in range(len(paths)):
        rows = np.flatnonzero(depth == level)
        paths[:level, rows] = paths[:level, parents[rows]]
        paths[level, rows] = ranks[rows]
    return np.lexsort(paths[::-1])


def depths(parents: Integers) -> Integers:
    depth = np.zeros_like(parents)
    ancestors = parents
    while (climbing := ancestors != ROOT).any():
        depth += climbing
        ancestors = np.where(climbing, parents[ancestors], ROOT)
    return depth


def _inverse(order: Integers) -> Integers:
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places

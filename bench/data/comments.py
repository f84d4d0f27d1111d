"""Threads of comments: as an export with parent ids, as indented text, and flat."""

import numpy as np
import polars as pl

from bench.data import cells
from bench.data.cells import Integers, Random
from bench.data.sheet import ROOT, Sheet, depth_first, depths

PRIORITIES = ("Pinned", "Followed", "none")
_SHARE_AT_DEPTH = (0.3, 0.3, 0.2, 0.1, 0.06, 0.04)
_REMARKS = ["Thanks for this", "Agreed, mostly", "Do you have a source?", "It works for me"]


def linked(random: Random, rows: int) -> Sheet:
    """Shuffled, so a parent may come before or after its children. No two rows tie."""
    parents = _parents(random, rows)
    ids = pl.Series(random.permutation(rows) + 1)
    time = cells.instants(np.cumsum(random.integers(1, 20_000, size=rows)))
    table = {
        "id": ids,
        "parent": ids.gather(parents).scatter(np.flatnonzero(parents == ROOT), None),
        "name": _authors(random, rows),
        "time": cells.timestamps(time),
        "likes": cells.long_tailed(random, 5, rows),
        "text": cells.pick(random, _REMARKS, rows),
    }
    return Sheet(pl.DataFrame(table), {"time": time}, parents).taking(random.permutation(rows))


def flat(random: Random, rows: int) -> Sheet:
    minute = cells.integers(random, 0, 24 * 60 - 1, rows)
    priority = pl.Series(random.choice(len(PRIORITIES), rows, p=[0.01, 0.14, 0.85]))
    table = {
        "name": _authors(random, rows),
        "time": cells.join(cells.padded(minute // 60, 2), ":", cells.padded(minute % 60, 2)),
        "likes": cells.long_tailed(random, 5, rows),
        "priority": pl.Series(PRIORITIES).gather(priority),
    }
    return Sheet(pl.DataFrame(table), {"time": minute, "priority": priority})


def indented(random: Random, rows: int) -> Sheet:
    comments = flat(random, rows)
    parents = _parents(random, rows)
    indents = pl.Series(["    " * depth for depth in range(len(_SHARE_AT_DEPTH))])
    name = cells.join(indents.gather(depths(parents)), comments.cells["name"])
    tree = Sheet(comments.cells.with_columns(name=name), comments.values, parents)
    return tree.taking(depth_first(parents, np.arange(rows)))


def _authors(random: Random, rows: int) -> pl.Series:
    return cells.pick_skewed(random, cells.names(random, 100_000), rows)


def _parents(random: Random, rows: int) -> Integers:
    """Rows come level by level, and a few in each level draw many of the replies."""
    parents = np.full(rows, ROOT)
    levels = np.split(np.arange(rows), (np.cumsum(_SHARE_AT_DEPTH[:-1]) * rows).astype(np.int64))
    for above, level in zip(levels, levels[1:], strict=False):
        parents[level] = above[(random.random(len(level)) ** 2 * len(above)).astype(np.int64)]
    return parents

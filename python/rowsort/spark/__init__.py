"""Sort on an Apache Spark cluster, with the same rows out as on one machine.

    rowsort.spark.sort(spark, ["a.csv", "b.csv"], "sorted", keys="country+, price-")

Every executor needs this package, and must see the inputs and the output at the driver's paths,
or have credentials for their fsspec URLs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _warn
from .._keywords import takes as _takes
from .._options import SparkOptions
from . import _cluster, _driver, _job

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pyspark.sql import SparkSession
    from typing_extensions import Unpack

    from .._options import Keys
    from .._report import Report
    from .._streams import Path

__all__ = ["sort"]


@_takes(SparkOptions)
def sort(
    spark: SparkSession,
    inputs: Path | Iterable[Path],
    output: Path,
    keys: Keys = None,
    *,
    header_in_each_part: bool | None = True,
    **options: Unpack[SparkOptions],
) -> Report:
    """Sort the inputs, as one table, into the new folder `output`.

    Its files part-00000 and on hold the rows in order, and each starts with the header. Rows above
    the header go to _title, and _SUCCESS comes last. With `header_in_each_part=False`, the parts
    joined in name order are what rowsort.sort() would write.

    The options are those of rowsort.sort() that a cluster can do, and `tree` is only by indent.
    `memory`, `threads` and `temp_dir` are each task's.
    """
    job = _job.Job(inputs, output, {"keys": keys, **options}, header_in_each_part)
    return _warn(_driver.run(job, _cluster.SparkCluster(spark)), options)

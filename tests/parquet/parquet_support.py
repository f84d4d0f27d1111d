"""Small Parquet files in the working folder, and ways to sort them."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import rowsort


def write(name, table, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(table), name, **options)
    return name


def read(name="out.parquet"):
    return pq.ParquetFile(name).read().to_pydict()


def sort(source="in.parquet", keys="k", **options):
    """The output's footer. A warning is an error, unless `strict` says otherwise."""
    rowsort.sort(source, "out.parquet", keys, **{"strict": True, **options})
    return pq.read_metadata("out.parquet")


def warnings_of(source="in.parquet", keys="k", **options):
    return rowsort.sort(source, "out.parquet", keys, quiet=True, **options).warnings


def chunks(footer, group=0):
    columns = map(footer.row_group(group).column, range(footer.num_columns))
    return {chunk.path_in_schema: chunk for chunk in columns}


def group_rows(footer):
    return [footer.row_group(i).num_rows for i in range(footer.num_row_groups)]


def printed_schema(footer):
    """Less the lines that name the Python object and the root."""
    return repr(footer.schema).split("\n", 2)[2]


def scattered(rows):
    return pa.array(n * 7919 % rows for n in range(rows))

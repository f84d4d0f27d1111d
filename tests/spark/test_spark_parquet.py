"""Spark reads back the Parquet that it wrote, once that is sorted."""

import pyarrow.parquet as pq
import rowsort

TABLE = """
    SELECT id * 7 % 10 AS k, CAST(id % 2 AS INT) AS part, CAST(id AS DECIMAL(9, 2)) AS price,
           CASE WHEN id > 4 THEN TIMESTAMP '9999-12-31 23:59:59.999999' END AS until,
           array(id, NULL) AS list, map('a', id) AS map, named_struct('n', string(id)) AS struct
    FROM range(10)"""


def test_a_partitioned_folder_with_int96(spark, tmp_path):
    folder, output = str(tmp_path / "events"), str(tmp_path / "sorted.parquet")
    spark.sql(TABLE).coalesce(1).write.partitionBy("part").parquet(folder)
    rowsort.sort(folder, output, "k", rank=True, strict=True)

    given, result = spark.read.parquet(folder), spark.read.parquet(output)
    assert result.drop("rank").schema == given.schema
    assert pq.read_metadata(output).schema.column(2).physical_type == "INT96"
    rows = result.selectExpr("rank", "to_json(struct(* EXCEPT (rank)))").collect()
    expected = given.sort("k").selectExpr("k + 1", "to_json(struct(*))").collect()
    assert list(map(tuple, rows)) == list(map(tuple, expected))

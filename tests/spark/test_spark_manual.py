"""The examples of docs/spark.md, as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from spark_support import joined

PAGE = (Path(__file__).parents[2] / "docs/spark.md").read_text()
SORTED = b"country,price\nChile,10\nChile,9\nKenya,5\n"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def orders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("orders-1.csv").write_text("country,price\nKenya,5\nChile,9\n")
    Path("orders-2.csv").write_text("country,price\nChile,10\n")


@pytest.mark.parametrize("line", blocks("sh"), ids=lambda line: line.split()[0])
def test_command(line):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # The build tree has the package, but not the script that pip writes for it.
    script = f'rowsort-spark() {{ python -m rowsort.spark.cli "$@"; }}\n{line}'
    variables = {**os.environ, "PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    subprocess.run(["bash", "-c", script], env=variables, check=True)
    assert joined("sorted") == SORTED


def test_in_a_session(spark):
    [code] = blocks("python")
    # The session's JVM has another working folder.
    names = {"spark": spark}
    exec(code.replace('"sorted"', repr(str(Path("sorted").absolute()))), names)
    assert joined("sorted") == SORTED
    assert names["rows"].count() == 3

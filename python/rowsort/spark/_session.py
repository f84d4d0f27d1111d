"""Starts Spark for the command."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING

from .._errors import Error, UsageError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@contextmanager
def session(master: str | None) -> Iterator[SparkSession]:
    """With no master it takes spark-submit's, and failing that this machine's cores."""
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if not is_submitted:
        _check_java()
    try:
        from pyspark.sql import SparkSession
    except ImportError as error:
        raise UsageError("PySpark is not installed. Run: pip install pyspark") from error

    builder = SparkSession.Builder().config("spark.ui.showConsoleProgress", "false")
    if not is_submitted:
        master = master or "local[*]"
        builder.appName("rowsort")
    if master:
        builder.master(master)
    if master and master.startswith("local"):
        # Nothing need listen beyond this machine, and this Python is known to have the package.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        builder.config("spark.ui.enabled", "false")

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            with _errors_to(log):
                spark = builder.getOrCreate()
        except Exception as failure:
            log.seek(0)
            cause = re.search(r"(?:Exception|Error): (.+)", f"{failure}\n{log.read()}")
            reason = cause[1] if cause else str(failure).partition("\n")[0]
            raise Error(
                f"Spark did not start; check --master and the version of Java: {reason}"
            ) from failure
    spark.sparkContext.setLogLevel("ERROR")
    # A signal may cut a call to the JVM short, after which no other can be made. There is no stop()
    # then: the JVM ends with this process.
    try:
        yield spark
    except Exception:
        spark.stop()
        raise
    spark.stop()


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(home, "bin", "java") if home else "java"):
        where = "in JAVA_HOME" if home else "on PATH"
        raise UsageError(
            f"Spark needs Java 17 or later, and there is none {where}. "
            "Install it (apt install default-jre-headless), or set JAVA_HOME."
        )


@contextmanager
def _errors_to(log: IO[str]) -> Iterator[None]:
    """A JVM that starts meanwhile keeps `log` as its standard error, and so stays quiet."""
    sys.stderr.flush()
    saved = os.dup(2)
    os.dup2(log.fileno(), 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(saved, 2)
        os.close(saved)

"""The rowsort-spark command. spark-submit can run this file as a script."""

import argparse
import signal
import sys
import textwrap
from collections.abc import Sequence
from typing import NoReturn

from rowsort import Error, UsageError, __version__
from rowsort.spark import _cluster, _driver, _job, _session

# The command's options, which the library judges. Those that a cluster lacks are listed too, so
# that they are refused by name.
_FLAGS = (
    *("-r --reverse", "-i --ignore-case", "-H --no-header", "-u --unique", "--strict"),
    *("-q --quiet", "-s --stable", "-m --merge", "-c --check", "--explain", "--in-place"),
    "-z --zero-terminated",
    *("--with-ties", "--presorted", "--with-filename", "--each"),
)
_VALUES = (
    *("--decimal", "--tree", "-d -t --delimiter", "--quote", "--escape", "--encoding", "--format"),
    *("--header-rows", "--footer-rows", "-S --memory", "-T --temp-dir", "-j --threads"),
    *("--pattern", "--collate", "--since", "--until"),
    *("--limit", "--per", "--ties-on", "--split-by", "--split-rows", "--at"),
)
# A value follows these only after =, so that the next word is never taken for it.
_IMPLIED = {
    "--job": "auto",
    "--shuffle": "random",
    "--count": "count",
    "--rank": "rank",
    "--dense-rank": "rank",
}
_REPEATED = ("--let", "--zone", "--missing")
_EXAMPLES = """\
examples:
  rowsort-spark --master spark://host:7077 -k 'country+, price-' orders-*.csv -o sorted/
  rowsort-spark -k price- 's3://shop/orders-*.csv' -o s3://shop/sorted/
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See rowsort-spark --help.")


def _epilog() -> str:
    refused = ["--" + name.replace("_", "-") for name in _job.UNSUPPORTED]
    known = [spellings.split() for spellings in (*_FLAGS, *_VALUES, *_IMPLIED, *_REPEATED)]
    taken = [
        "/".join(each) for each in sorted(known, key=lambda e: e[-1]) if each[-1] not in refused
    ]
    paragraphs = (
        f"It takes these options, which rowsort --help-all explains: {', '.join(taken)}. "
        "-S, -T and -j apply to each task.",
        f"Not supported: {', '.join(refused)}, --tree ID,PARENT. For --numeric-sort, "
        "--human-numeric-sort, --version-sort and --month-sort, give a type: -k 1:number.",
    )
    wrapped = (textwrap.fill(text, 80, break_on_hyphens=False) for text in paragraphs)
    return "\n\n".join([*wrapped, _EXAMPLES])


def _parser() -> _Parser:
    parser = _Parser(
        prog="rowsort-spark",
        usage="%(prog)s [--master URL] [OPTIONS] FILE... -o FOLDER",
        description="Sort a table on Spark, into a folder of parts that are in order by name.",
        epilog=_epilog(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a path that every machine sees, or an fsspec URL")
    add("-o", "--output", metavar="FOLDER", help="a new folder, likewise, for the parts")
    add("-k", "--key", action="append", dest="keys", help="sort by these keys; may be repeated")
    add("--master", metavar="URL", help="the cluster (default: spark-submit's, or local[*])")
    add(
        "--header-in-each-part",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="start every part with the header, as Spark's reader expects; with --no-, the parts "
        "joined are what rowsort prints",
    )
    add("--version", action="version", version=f"rowsort-spark {__version__}")
    for name in _REPEATED:
        add(name, action="append", help=argparse.SUPPRESS)
    for spellings in _FLAGS:
        add(*spellings.split(), action="store_true", help=argparse.SUPPRESS)
    for spellings in (*_VALUES, *_IMPLIED):
        add(*spellings.split(), help=argparse.SUPPRESS)
    return parser


def _exit_on_signals() -> None:
    """Exiting unwinds, which removes an unfinished folder."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _frame: sys.exit(128 + caught))


def _with_implied_values(words: Sequence[str]) -> list[str]:
    end = words.index("--") if "--" in words else len(words)
    return [
        f"{word}={_IMPLIED[word]}" if word in _IMPLIED and index < end else word
        for index, word in enumerate(words)
    ]


def _with_zones_joined(words: Sequence[str]) -> list[str]:
    """argparse would take an offset such as -05:00 for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--zone"] and "--" not in joined:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _obey(arguments: Sequence[str] | None) -> None:
    words = _with_implied_values(sys.argv[1:] if arguments is None else arguments)
    options = vars(_parser().parse_intermixed_args(_with_zones_joined(words)))
    files, output, master = options.pop("files"), options.pop("output"), options.pop("master")
    del options["stable"], options["merge"]  # as in rowsort, they change nothing
    header_in_each_part = options.pop("header_in_each_part")
    job = _job.Job(files, output, options, header_in_each_part)
    with _session.session(master) as spark:
        _exit_on_signals()  # again, since PySpark has taken SIGINT
        report = _driver.run(job, _cluster.SparkCluster(spark))
    if not options["quiet"]:
        for warning in report.warnings:
            print(f"rowsort: warning: {warning}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    _exit_on_signals()
    try:
        _obey(arguments)
    except Error as error:
        print(f"rowsort: error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())

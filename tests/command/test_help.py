"""--help, --help-all and the man page: what they cover, how they look, and their examples."""

import gzip
import re

import pytest
from help_text import formats_of, full_help, options_in
from processes import output_of, shell

LOG = "2024-03-05 08:00:00 INFO early\n2024-03-05 09:00:00 INFO late\n"
FILES = {
    "results.csv": "Name,Score\nCy,9\nAl,10\nBo,9\n",
    "app.log": LOG,
    "worker.log.gz": "2024-03-05 08:45:00 INFO between\n",
    "logs/app.log": LOG,
    "tasks.tsv": "due\tfile\n01/02/2024\ta1\n02/01/2024\ta10\n02/01/2024\ta2\n",
    "orders.csv.gz": "country,price\nse,1\nse,2\nse,3\nse,4\nde,5\n",
    "sales.csv": "price,qty\n2,3\n5,2\n",
    "events.jsonl": '{"user":{"id":10}}\n{"user":{"id":9}}\n',
    "images.txt": "IMAGE ID   SIZE\nab         9MB\ncd         1GB\n",
}
# For each example, by its last word: what to run after it, and all that the two print.
RESULTS = {
    "results.csv": ("", "Name,Score\nAl,10\nBo,9\nCy,9\n"),
    "worker.log.gz": ("", LOG.replace("early\n", "early\n" + FILES["worker.log.gz"])),
    "SIZE-": ("", "IMAGE ID   SIZE\ncd         1GB\nab         9MB\n"),
    "orders.csv.gz": ("", "country,price\nde,5\nse,4\nse,3\nse,2\n"),
    "logs/": ("", "2024-03-05 09:00:00 INFO late\n"),
    "tasks.tsv": ("cut -f 2 tasks.tsv", "file\na2\na10\na1\n"),
    "sales.csv": ("", "price,qty,rank\n5,2,1\n2,3,2\n"),
    "sorted.jsonl.zst": ("zstd -dc sorted.jsonl.zst", '{"user":{"id":9}}\n{"user":{"id":10}}\n'),
}


@pytest.fixture
def printed(rowsort, tmp_path):
    return lambda line: output_of(shell(rowsort, tmp_path, line)).decode()


@pytest.fixture
def page(rowsort, printed):
    return printed(f"groff -man -ww -Tascii -P-cbou -rLL=200n '{rowsort.parent / 'rowsort.1'}'")


def section(page, title):
    return re.search(rf"^{title}\n(.*?)^\S", page, re.MULTILINE | re.DOTALL)[1]


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help_fits_one_screen_and_defines_each_option_that_it_names(printed, flag):
    text = printed(f"rowsort {flag} < /dev/null")
    assert len(text.splitlines()) <= 24
    assert max(map(len, text.splitlines())) <= 80
    assert set(re.findall(r"--[a-z-]+", text)) == {*options_in(text), "--help-all"}
    assert {"--key", "--limit", "--per", "--in-place", "--since"} <= set(options_in(text))


@pytest.mark.parametrize("words", ["--help-all", "--gnu --help"])
def test_the_options_texts_line_up(printed, words):
    text = printed(f"rowsort {words}")
    assert max(map(len, text.splitlines())) <= 80
    lines = re.findall(
        r"^( {2,6}-\w?(?:, -\w)*(?:, -)?(?:-\S+)?(?: [A-Z[]\S*)?)( *)(.*)", text, re.M
    )
    assert len(lines) >= len(options_in(text))
    assert len({len(lead + gap) for lead, gap, said in lines if said}) == 1
    assert min(len(gap) for _, gap, said in lines if said) >= 2


def test_the_man_page_has_every_option(rowsort, page):
    defined = re.findall(r"^ +(?:-\w, )*(--[\w-]+)", section(page, "OPTIONS"), re.MULTILINE)
    assert set(options_in(full_help(rowsort))) <= set(defined)


def test_the_man_page_describes_every_format_and_type(rowsort, printed, page):
    def heads(title):
        tags = re.findall(r"^ {7}((?:\S+, )*\S+)", section(page, title), re.MULTILINE)
        return set(re.findall(r"\w+", " ".join(tags)))

    types = re.findall(r"1:(\w+)", printed("rowsort --complete key 1:"))
    assert "natural" in types
    assert set(types) <= heads("TYPES")
    assert set(formats_of(rowsort)) <= heads("FORMATS")


def test_the_man_page_has_the_options_of_logs(rowsort, page):
    group = full_help(rowsort).split("Logs and times:")[1].split("\n\n")[0]
    names = set(re.findall(r"^ +(--[\w-]+)", group, re.MULTILINE))
    assert names
    assert names <= set(re.findall(r"--[\w-]+", section(page, "LOGS")))


@pytest.mark.parametrize("source", ["--help", "--help-all", "man"])
def test_every_example_runs(printed, page, tmp_path, source):
    (tmp_path / "logs").mkdir()
    for name, text in FILES.items():
        pack = gzip.compress if name.endswith(".gz") else bytes
        (tmp_path / name).write_bytes(pack(text.encode()))
    if source == "man":
        text = section(page, "EXAMPLES")
    else:
        text = printed(f"rowsort {source}").split("Examples:\n")[1]
    examples = re.findall(r"^ +((?:\S+ )*rowsort(?: \S+)+)", text, re.MULTILINE)
    assert len(examples) == (4 if source == "--help" else len(RESULTS))
    for example in examples:
        after, expected = RESULTS[example.split()[-1]]
        assert printed(f"set -e; docker() {{ cat images.txt; }}; {example}; {after}") == expected

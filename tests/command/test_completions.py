"""Completions, by pressing Tab in real shells."""

import fcntl
import gzip
import os
import re
import subprocess
import termios

import pytest
from help_text import formats_of, options_in
from processes import Terminal, output_of, shell, wait_until

NAMES = [
    "unit price",
    "it's",
    'size 5" nail',
    "a $(touch ran) b",
    "b `touch ran` *",
    "!;touch ran;x",
    "'q' ~{1..2}\\",
    "città",
    "net, total",
    "2024",
]
TABLE = ("\t".join(NAMES) + "\n" + "\t".join("1" * len(NAMES)) + "\n").encode()

# Each shell's command line, and what loads the completions from the directory in $BUILT.
SHELLS = {
    "bash": (["bash", "--norc"], 'source "$BUILT/rowsort.bash"'),
    "zsh": (["zsh", "-f"], 'bindkey -e; fpath=("$BUILT" $fpath); autoload compinit; compinit -uD'),
    "fish": (["fish", "--no-config"], 'source "$BUILT/rowsort.fish"'),
}
RECORDER = "#!/bin/sh\nprintf '%s\\0' \"$@\" > recording && mv recording recorded\n"


def open_quote(keys):
    last_word = re.search(r""" (['"])[^']*\t$""", keys)
    return last_word[1] if last_word else ""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    directory = tmp_path_factory.mktemp("home")
    (directory / "my table.tsv").write_bytes(TABLE)
    (directory / "t.gz").write_bytes(gzip.compress(TABLE))
    (directory / "record").write_text(RECORDER)
    (directory / "record").chmod(0o755)
    return directory


@pytest.fixture(scope="module", params=SHELLS)
def words_after(request, rowsort, home):
    """Types keys at a prompt, and returns the words that the line would then give the command."""
    command, load = SHELLS[request.param]
    built = rowsort.resolve().parent
    env = {
        "PATH": f"{built}:{os.environ['PATH']}",
        "BUILT": str(built),
        "HOME": str(home),
        "TERM": "xterm",
        "LANG": "C.UTF-8",
    }
    with Terminal(columns=200) as terminal:

        def enter(line):
            terminal.shown = b""
            terminal.type(f"{line}; printf 'read%s' y\r")
            terminal.wait_for(b"ready")
            # Until the shell's editor has the terminal again, the kernel would act on the keys.
            wait_until(lambda: not termios.tcgetattr(terminal.device)[3] & termios.ICANON)

        def press(keys):
            if request.param == "zsh":  # it leaves a quote open, so that more keys may follow
                keys += open_quote(keys)
            (home / "recorded").unlink(missing_ok=True)
            enter(f"rowsort {keys}\x01./record \x05")
            assert not (home / "ran").exists()
            return (home / "recorded").read_text().split("\0")[1:-1]

        process = subprocess.Popen(
            command,
            cwd=home,
            env=env,
            stdin=terminal.device,
            stdout=terminal.device,
            stderr=terminal.device,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        try:
            enter(load)
            yield press
        finally:
            process.kill()
            process.wait()


@pytest.mark.parametrize("opening", ["", "'", '"'])
@pytest.mark.parametrize("name", ["unit price", "it's", "a $(touch ran) b", "b `touch ran` *"])
def test_names_arrive_as_they_are_and_nothing_runs(words_after, opening, name):
    assert words_after(f"t.gz -k {opening}{name[0]}\t") == ["t.gz", "-k", name]


@pytest.mark.parametrize(
    ("keys", "last_word"),
    [
        ("my\\ table.tsv -k s\t", 'size 5" nail'),
        ("'my table.tsv' -k c\t", "città"),
        ("~/t.gz -k \\!\t", "!;touch ran;x"),
        ("t.gz -k \\'\t", "'q' ~{1..2}\\"),
        ("t.gz -k '\"n\t", '"net, total"'),
        ("t.gz -k '\"2\t", '"2024"'),
        ("t.gz -k unit\\ p\t", "unit price"),
        ("t.gz --key=u\t", "--key=unit price"),
        ("t.gz -rku\t", "-rkunit price"),
        ("t.gz -k 2-,u\t", "2-,unit price"),
        ("t.gz -k '3:order(a,b), u\t", "3:order(a,b), unit price"),
        ("t.gz -k 1:dur\t", "1:duration"),
        ("t.gz --tree ind\t", "indent"),
        ("t.gz --tree 1,u\t", "1,unit price"),
        ("--in-p\t", "--in-place"),
        ("--decimal c\t", "comma"),
        ("--job=ca\t", "--job=cars"),
        ("-r my\t", "my table.tsv"),
        ("-o t.\t", "t.gz"),
    ],
)
def test_completes(words_after, keys, last_word):
    assert words_after(keys)[-1] == last_word


@pytest.mark.parametrize(
    ("keys", "last_word"),
    [
        ("--gn\t", "--gnu"),
        ("--gnu --dict\t", "--dictionary-order"),
        ("--gnu --sort=hu\t", "--sort=human-numeric"),
        ("--gnu --sort mo\t", "month"),
        ("--gnu --check=q\t", "--check=quiet"),
        ("--gnu -c my\t", "my table.tsv"),
        ("--gnu -o t.\t", "t.gz"),
        ("--gnu --files0-from=t.\t", "--files0-from=t.gz"),
        ("--gnu t.gz -k u\t", "u"),
    ],
)
def test_gnu_mode_completes_its_own(words_after, keys, last_word):
    assert words_after(keys)[-1] == last_word


@pytest.mark.parametrize(
    ("keys", "absent"),
    [
        ("--gnu --in-pl\t", "--in-place"),
        ("-r --gn\t", "--gnu"),
        ("--dictio\t", "--dictionary-order"),
    ],
)
def test_an_option_is_offered_only_where_it_works(words_after, keys, absent):
    assert absent not in words_after(keys)


@pytest.mark.parametrize("help_words", ["--help-all", "--gnu --help"])
def test_every_option_is_offered(words_after, rowsort, home, help_words):
    text = output_of(shell(rowsort, home, f"rowsort {help_words}")).decode()
    names = options_in(text)
    # A stem that two options share completes to neither, so the shorter one is left to the longer.
    names = [name for name in names if sum(other.startswith(name[:-1]) for other in names) == 1]
    mode = help_words.split()[:-1]
    for name in names:
        assert words_after(" ".join([*mode, name[:-1] + "\t"]))[-1].rstrip("=") == name


def test_every_format_is_offered(words_after, rowsort):
    formats = formats_of(rowsort)
    for name in formats:
        if sum(other.startswith(name[:-1]) for other in formats) == 1:
            assert words_after(f"--format {name[:-1]}\t")[-1] == name
        else:  # a whole word gets no more letters
            assert words_after(f"--format {name}\t")[-1] == name


# fish shows a completion only the words up to the cursor.
@pytest.mark.parametrize("words_after", ["bash", "zsh"], indirect=True)
def test_the_file_may_follow_the_cursor(words_after):
    assert words_after("-k u t.gz" + "\x02" * 5 + "\t") == ["-k", "unit price", "t.gz"]


def test_never_waits_on_a_pipe_nor_offers_control_characters(rowsort, tmp_path):
    line = "mkfifo idle; cat > t.csv; rowsort --complete key '' --bogus idle t.csv -k"
    assert output_of(shell(rowsort, tmp_path, line, b"a\t\x1b[2Jb\n1\t2\n")) == b"a\n"

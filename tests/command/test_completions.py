"""Completions, by pressing Tab in real shells."""

import fcntl
import gzip
import os
import re
import subprocess
import termios

import pytest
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


# fish shows a completion only the words up to the cursor.
@pytest.mark.parametrize("words_after", ["bash", "zsh"], indirect=True)
def test_the_file_may_follow_the_cursor(words_after):
    assert words_after("-k u t.gz" + "\x02" * 5 + "\t") == ["-k", "unit price", "t.gz"]


def test_never_waits_on_a_pipe_nor_offers_control_characters(rowsort, tmp_path):
    line = "mkfifo idle; cat > t.csv; rowsort --complete key '' --bogus idle t.csv -k"
    assert output_of(shell(rowsort, tmp_path, line, b"a\t\x1b[2Jb\n1\t2\n")) == b"a\n"

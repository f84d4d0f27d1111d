"""Runs installers and what they install, with nothing of the checkout in reach."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ROWSORT_BUILD", ROOT / "build/release")).resolve()


def attempt(*command, cwd="/", feed=None, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # The tools of a virtual environment that was never activated.
    environment["PATH"] += os.pathsep + str(Path(sys.executable).parent)
    return subprocess.run(
        command,
        cwd=cwd,
        env=environment | variables,
        input=feed,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def run(*command, **settings):
    """What a command that must succeed prints."""
    result = attempt(*command, **settings)
    assert result.returncode == 0, result.stdout
    return result.stdout


def build_setting(name):
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def as_the_build_was_made():
    """With the same compiler and flags, ccache has the layers already."""
    names = ("CMAKE_CXX_COMPILER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CXX_FLAGS")
    settings = {name: build_setting(name) for name in (*names, "ROWSORT_WERROR")}
    return ";".join(f"{name}={value}" for name, value in settings.items() if value)


def new_environment(folder):
    """The bin folder of a new virtual environment."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder / "bin"


def pip_install(programs):
    """The command that installs into an environment. This saves it a pip of its own."""
    return sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-cache-dir"


def assert_command_sorts(command, **variables):
    """With a key that needs ICU's data, so that the largest library must be found too."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as table:
        print("word\nzebra\nÄpfel\nbanane", file=table, flush=True)
        printed = run(command, "-k", "word:locale(de)", table.name, **variables)
    assert printed == "word\nÄpfel\nbanane\nzebra\n"


def assert_needs_only_the_c_library(command):
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", command))
    assert needed
    assert [name for name in needed if not re.match(r"(lib[cm]\.so|ld-linux)", name)] == []


def assert_notices_are_whole(folder):
    notices = {str(file.relative_to(folder)): file for file in folder.rglob("*") if file.is_file()}
    assert not any(file.is_symlink() for file in notices.values())
    assert "Unicode" in notices["libicu-dev"].read_text()
    for part in ("cjdict.txt", "laodict.txt", "burmesedict.txt", "Time Zone Database"):
        assert part in notices["icu-data"].read_text()
    text = "".join(file.read_text() for file in notices.values())
    pointed_to = set(re.findall(r"/usr/share/(common-licenses/[\w.+-]*\w)", text))
    assert "common-licenses/Apache-2.0" in pointed_to
    for name in pointed_to:
        assert notices[name].read_bytes() == Path("/usr/share", name).read_bytes()


def documented(name, language):
    """The blocks in this language on a page of the manual, each with the block that follows it."""
    page = (ROOT / "docs" / name).read_text()
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    following = [text for _, text in blocks[1:]] + [""]
    found = [(b[1], after) for b, after in zip(blocks, following, strict=True) if b[0] == language]
    assert found
    return found


def assert_python_examples_run(programs, folder):
    """Those on files and on lists, which need no other package."""
    for code, printed in documented("python.md", "python")[:2]:
        assert run(programs / "python", "-c", code, cwd=folder) == printed


def assert_spark_command_is_installed(programs):
    """It gives its help without PySpark, which is an extra."""
    assert "--master" in run(programs / "rowsort-spark", "--help")

"""Times one whole process."""

import bisect
import mmap
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Literal

_ENVIRONMENT = {**os.environ, "LC_ALL": "C", "QSV_NO_UPDATE": "true"}
_PRIMED_BYTES = 2560 * 2**20


@dataclass(frozen=True)
class Command:
    arguments: tuple[str, ...]
    output: Path
    feeder: tuple[str, ...] = ()  # A command piped into standard input.
    # How standard output reaches `output`. None for a program that opens the file itself.
    prints: Literal["redirected", "piped"] | None = None

    def remove_output(self) -> None:
        if self.output.is_dir():
            shutil.rmtree(self.output)
        self.output.unlink(missing_ok=True)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int = 0
    temporary_bytes: int = 0  # Only where a section counts them.


class Failed(Exception):
    pass


class Stopped(Exception):
    pass


def watched(command: Command, time_limit: float = 0) -> Run:
    """Measures time and peak resident memory. A limit of 0 is none.

    A child's ru_maxrss starts at the size of the process that forked it, and this one holds whole
    tables. So GNU time, which is tiny, does the forking and reports the peak.
    """
    with ExitStack() as stack:
        peak = stack.enter_context(tempfile.NamedTemporaryFile("r"))
        messages = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
        wrapper = ["time", "--quiet", "--format=%M", f"--output={peak.name}"]
        if time_limit:
            wrapper += ["timeout", "--foreground", "--signal=KILL", str(time_limit)]

        start = time.perf_counter()
        with ExitStack() as pipeline:
            source: IO[bytes] | None = None
            drain: IO[bytes] | None = None
            if command.feeder:
                feeder = subprocess.Popen(command.feeder, stdout=subprocess.PIPE)
                source = pipeline.enter_context(feeder).stdout
            if command.prints:
                drain = pipeline.enter_context(command.output.open("wb"))
            if command.prints == "piped":
                cat = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=drain)
                drain = pipeline.enter_context(cat).stdin
            status = subprocess.call(
                [*wrapper, *command.arguments],
                stdin=source or subprocess.DEVNULL,
                stdout=drain or subprocess.DEVNULL,
                stderr=messages,
                env=_ENVIRONMENT,
            )
        seconds = time.perf_counter() - start

        if status == 0:
            return Run(seconds, int(peak.read()) * 1024)
        if 0 < time_limit <= seconds:
            raise Stopped
        messages.seek(0)
        raise Failed(f"exit status {status}\n{messages.read()}".strip())


def primed(command: Command, time_limit: float = 0) -> Run:
    """watched(), after touching and freeing as much memory as any program here needs.

    A virtual machine may give idle pages back to its host, and whichever program touches them next
    pays for that. That can outweigh the work itself, and depends on which program ran before.
    """
    with mmap.mmap(-1, _PRIMED_BYTES, flags=mmap.MAP_PRIVATE) as memory:
        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
        memory[:: mmap.PAGESIZE] = bytes(_PRIMED_BYTES // mmap.PAGESIZE)
    return watched(command, time_limit)


def bare(command: Command, time_limit: float = 0) -> Run:
    """Measures only time, for runs so short that a wrapper would hide the difference.

    The command must use no pipes, and the limit is not applied.
    """
    program = shutil.which(command.arguments[0]) or command.arguments[0]
    redirect = (os.POSIX_SPAWN_OPEN, 1, str(command.output), os.O_WRONLY | os.O_CREAT, 0o666)
    actions = [redirect] if command.prints else []
    start = time.perf_counter()
    child = os.posix_spawn(program, command.arguments, _ENVIRONMENT, file_actions=actions)
    _, status = os.waitpid(child, 0)
    seconds = time.perf_counter() - start
    if status:
        raise Failed(f"exit status {os.waitstatus_to_exitcode(status)}")
    return Run(seconds)


def own_peak_bytes(command: Command) -> int:
    """Runs a command that opens its own output, and gives its peak apart from any mapped file.

    The kernel keeps no such peak, so it is looked at every millisecond.
    """
    most = 0
    with subprocess.Popen(command.arguments, stdin=subprocess.DEVNULL, env=_ENVIRONMENT) as process:
        status = Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            if found := re.search(r"RssAnon:\s*(\d+)", status.read_text()):
                most = max(most, int(found[1]) * 1024)
            time.sleep(0.001)
    command.remove_output()
    if process.returncode:
        raise Failed(f"exit status {process.returncode}")
    return most


def temporary_bytes(command: Command) -> int:
    """Runs a command that opens its own output, and counts what else it writes, messages apart.

    Temporary files may have no name, so watching their folder would miss them. The kernel adds a
    child's count of written bytes to its parent's, so a shell can report it afterwards.
    """
    shell = ("sh", "-ec", '"$@" >&2; cat /proc/$$/io', "sh", *command.arguments)
    try:
        done = subprocess.run(
            shell, stdin=subprocess.DEVNULL, capture_output=True, env=_ENVIRONMENT, check=False
        )
        written = re.search(rb"wchar: (\d+)", done.stdout)
        if not written:
            raise Failed(f"exit status {done.returncode}\n{done.stderr.decode(errors='replace')}")
        return int(written[1]) - len(done.stderr) - command.output.stat().st_size
    finally:
        command.remove_output()


def with_open_files(command: Command, limit: int) -> Command:
    shell = ("sh", "-ec", f'ulimit -n {limit}; exec "$@"', "sh")
    return replace(command, arguments=(*shell, *command.arguments))


def fewest_open_files(command: Command, most: int) -> int | None:
    """The lowest `ulimit -n` under which it succeeds, or None if that is over `most`."""

    def succeeds(limit: int) -> bool:
        arguments = with_open_files(command, limit).arguments
        done = subprocess.run(
            arguments, stdin=subprocess.DEVNULL, capture_output=True, env=_ENVIRONMENT, check=False
        )
        command.remove_output()
        return done.returncode == 0

    fewest = bisect.bisect_left(range(most + 1), True, key=succeeds)
    return fewest if fewest <= most else None

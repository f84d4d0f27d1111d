"""lnav without its screen. It knows both formats of an incident's logs."""

from collections.abc import Sequence
from pathlib import Path

from bench.measure import Command


def command(paths: Sequence[Path], output: Path) -> Command:
    """Its settings and its work files go beside the output, so a user's own play no part."""
    folders = (
        f"{name}={output.parent.absolute()}" for name in ("HOME", "XDG_CONFIG_HOME", "TMPDIR")
    )
    arguments = ("env", *folders, "TZ=UTC", "lnav", "-n", *map(str, paths))
    return Command(arguments, output, prints="redirected")

"""What the user asked for, with every check that needs no cluster."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from .._errors import UsageError
from .._streams import Path, encode_path
from . import _folder, _stages

Keywords = dict[str, object]

_UNSUPPORTED = ("limit", "per", "job", "check", "explain", "in_place")


class SharedFile(NamedTuple):
    path: bytes  # absolute
    name: bytes  # as given
    number: int


class Job:
    """Making one reads only the start of each input, and writes nothing."""

    def __init__(
        self, inputs: Path | Iterable[Path], output: Path | None, options: Keywords
    ) -> None:
        self.options = _supported(options)
        if isinstance(temp_dir := options.get("temp_dir"), (str, bytes, os.PathLike)) and temp_dir:
            self.options["temp_dir"] = _absolute(encode_path(temp_dir))
        if isinstance(inputs, (str, bytes, os.PathLike)) or hasattr(inputs, "read"):
            names = [_shared_path(inputs)]
        else:
            names = [_shared_path(path) for path in inputs]
        if not names:
            raise UsageError("name the files to sort: a cluster cannot read standard input.")
        self.files = [SharedFile(_absolute(name), name, i) for i, name in enumerate(names)]
        if output is None:
            raise UsageError("name a new folder for the sorted parts, with -o.")
        self.output = _shared_path(output)
        _folder.check(self.output)
        self.storage = _stages.find_storage(self.options, self.files)
        try:
            self.coordinator = _stages.Coordinator(self.options, self.files, False)
        except _stages.IllFormedQuotes:
            self.drop_quoting()

    def drop_quoting(self) -> None:
        """Plans again, for a tab-separated table whose quotes have proved to be plain text."""
        self.coordinator = _stages.Coordinator(self.options, self.files, True)


def _supported(options: Keywords) -> Keywords:
    for name in _UNSUPPORTED:
        if options.get(name) is not None and options[name] is not False:
            raise _unsupported("--" + name.replace("_", "-"))
    tree = options.get("tree")
    if isinstance(tree, str) and "," in tree:
        raise _unsupported("--tree ID,PARENT")
    return {name: value for name, value in options.items() if name not in _UNSUPPORTED}


def _unsupported(option: str) -> UsageError:
    return UsageError(f"{option} is not supported on Spark. Use rowsort itself for that.")


def _shared_path(path: object) -> bytes:
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise TypeError(f"a cluster reads and writes paths, not {type(path).__name__}")
    name = encode_path(path)
    if name == b"-":
        raise UsageError("a cluster cannot use standard input or output. Give a path, not -.")
    if scheme := re.match(rb"\w+://", name):
        raise UsageError(
            f"{scheme[0].decode()} addresses are not supported. "
            "Mount that storage on every machine, and give the path."
        )
    return name


def _absolute(name: bytes) -> bytes:
    # abspath() would cancel a symbolic link against a `..` after it.
    return name if os.path.isabs(name) else os.path.join(os.getcwdb(), name)

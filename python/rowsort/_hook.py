"""Runs the command for pre-commit, which puts the files' names after the options with no `--`."""

import os
import re
import sys

_MAY_BE_OPTION = re.compile(r"-[A-Za-z]+|--[a-z-]+(=.*)?")


def with_plain_names(words: list[str]) -> list[str]:
    """Keeps the command from taking a file whose name starts with `-` for an option."""
    if "--" in words and not os.path.isfile("--"):
        first_file = words.index("--") + 1
        return words[:first_file] + [_plain(name) for name in words[first_file:]]
    for word in words:
        if (word == "--" or _MAY_BE_OPTION.fullmatch(word)) and os.path.isfile(word):
            cure = "Rename it." if word == "--" else "End the hook's args with --."
            print(f"rowsort: error: {word!r} may be an option or a file. {cure}", file=sys.stderr)
            sys.exit(2)
    return [_plain(word) if os.path.isfile(word) else word for word in words]


def _plain(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


if __name__ == "__main__":
    os.execvp("rowsort", ["rowsort", *with_plain_names(sys.argv[1:])])

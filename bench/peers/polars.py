"""Polars, which runs polars_sort.py."""

import json
from pathlib import Path

from bench.measure import Command
from bench.peers.common import identifier, python
from bench.store import Input


def command(source: Input, output: Path) -> Command:
    piped = source.case.piped
    request = {
        "input": None if piped else str(source.path),
        "output": None if piped else str(output),
        "is_integer": source.is_integer,
        "keys": [
            (term.format(identifier(key.column)), key.descending)
            for key in source.case.keys
            for term in key.kind.polars
        ],
    }
    script = Path(__file__).with_name("polars_sort.py")
    return python(source, output, str(script), json.dumps(request))

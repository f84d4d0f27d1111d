"""Tables, and a way to sort one in memory."""

import io

import rowsort

SCORES = b"Name,Score\nCy,9\nAl,10\nBo,9\n"
BY_NAME = b"Name,Score\nAl,10\nBo,9\nCy,9\n"
WITH_MISFIT = SCORES + b"Di,ask\n"

PATIENCE = 60  # seconds; only a hang takes this long


def sorted_bytes(table, keys=None, **options):
    output = io.BytesIO()
    rowsort.sort(io.BytesIO(table), output, keys, **options)
    return output.getvalue()


def numbered(numbers):
    """A table of about a kilobyte a row, with the key n."""
    return b"n,filler\n" + b"".join(b"%d,%s\n" % (n, b"x" * 1000) for n in numbers)

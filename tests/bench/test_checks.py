"""Both checkers accept the right answer and reject each kind of damage to it."""

from functools import partial

import pytest

from bench import cases, check, store, streaming

ROWS = 1_000
CHUNK_ROWS = 100


def swap(rows, first):
    return [*rows[:first], rows[first + 1], rows[first], *rows[first + 2 :]]


def trade_payloads(rows):
    return [rows[0][:50] + rows[1][50:], rows[1][:50] + rows[0][50:], *rows[2:]]


DAMAGE = {
    "wrong order": lambda rows: swap(rows, 10),
    "wrong order between chunks": lambda rows: swap(rows, CHUNK_ROWS - 1),
    "lost row": lambda rows: rows[:-1],
    "repeated row": lambda rows: [rows[0], *rows[:-1]],
    "changed byte": lambda rows: [*rows[:-1], rows[-1][:-2] + b"?\n"],
    "lost byte": lambda rows: [*rows[:-1], rows[-1][:-1]],
    "traded cells": trade_payloads,
}


@pytest.fixture(params=["exact", "streaming"])
def verify_edited(request, tmp_path):
    """Sorts a gray table, lets the test edit the rows, and runs a checker on the result."""
    if request.param == "exact":
        source = store.prepare(cases.GRAY.with_rows(ROWS), tmp_path)
        path, verify = source.path, partial(check.exact, source.answer_digest)
    else:
        path = tmp_path / "input"
        tally = streaming.generate(ROWS, path, CHUNK_ROWS)
        verify = partial(streaming.verify, tally, chunk_rows=CHUNK_ROWS)
    header, *rows = path.read_bytes().splitlines(keepends=True)

    def run(edit):
        output = tmp_path / "output"
        output.write_bytes(b"".join([header, *edit(sorted(rows))]))
        verify(output)

    return run


def test_accepts_the_right_answer(verify_edited):
    verify_edited(list)


@pytest.mark.parametrize("damage", DAMAGE)
def test_rejects(verify_edited, damage):
    with pytest.raises(check.WrongOutput):
        verify_edited(DAMAGE[damage])

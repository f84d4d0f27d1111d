"""An incident's answers agree with a plain merge of its files, and its measures tell the truth."""

import gzip
import hashlib
import re
import sys
from datetime import datetime

import pytest

from bench import cases, check, measure, store
from bench.measure import Command

INCIDENTS = [incident.scaled(0) for incident in cases.INCIDENTS]
SMALL = cases.TWO_LOGS.scaled(0)
STAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def time_of(entry):
    return datetime.fromisoformat(STAMP.search(entry)[0])


def plain_merge(paths):
    entries = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
            for line in file:
                if STAMP.search(line):
                    entries.append(line)
                else:
                    entries[-1] += line
    return sorted(entries, key=time_of)


def digest_of(entries):
    return hashlib.sha256("".join(entries).encode()).hexdigest()


@pytest.mark.parametrize("incident", INCIDENTS, ids=lambda incident: incident.name)
def test_answers_are_the_stable_merge_of_the_files(incident, tmp_path):
    logs = store.prepare_logs(incident, tmp_path)
    entries = plain_merge(logs.paths)
    assert len(entries) == incident.entries
    assert any("\n\tat " in entry for entry in entries)
    assert sum(map(len, entries)) == logs.facts.size
    assert digest_of(entries) == logs.facts.digest
    since, until = map(datetime.fromisoformat, (logs.facts.since, logs.facts.until))
    window = [entry for entry in entries if since <= time_of(entry) < until]
    assert len(window) == pytest.approx(incident.entries / 100, abs=2)
    assert digest_of(window) == logs.facts.window_digest


def test_same_bytes_every_time(tmp_path_factory):
    incident = cases.ROTATED_LOGS.scaled(0)
    first, second = (
        store.prepare_logs(incident, tmp_path_factory.mktemp("data")) for _ in range(2)
    )
    assert len(first.paths) == 40
    for one, other in zip(first.paths, second.paths, strict=True):
        assert one.read_bytes() == other.read_bytes()
    assert first.facts == second.facts


def test_logs_are_kept_until_one_is_missing(tmp_path):
    logs = store.prepare_logs(SMALL, tmp_path)
    written = logs.paths[0].stat().st_mtime_ns
    assert store.prepare_logs(SMALL, tmp_path) == logs
    assert logs.paths[0].stat().st_mtime_ns == written
    logs.paths[1].unlink()
    assert digest_of(plain_merge(store.prepare_logs(SMALL, tmp_path).paths)) == logs.facts.digest


@pytest.fixture
def verify_edited(tmp_path):
    entries = plain_merge(store.prepare_logs(SMALL, tmp_path).paths)

    def run(edit):
        output = tmp_path / "output"
        output.write_text("".join(edit(entries)))
        check.time_order(SMALL, output)

    return run


def test_a_peer_may_respell_entries(verify_edited):
    verify_edited(lambda entries: [entry.replace('"', " ") for entry in entries])


DAMAGE = {
    "wrong order": lambda entries: [entries[-1], *entries[:-1]],
    "lost entry": lambda entries: entries[:-1],
    "repeated entry": lambda entries: [entries[0], *entries[:-1]],
    "lost traces": lambda entries: [entry.partition("\n")[0] + "\n" for entry in entries],
    "nothing": lambda _: [],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_peer_may_not_damage_the_timeline(verify_edited, damage):
    with pytest.raises(check.WrongOutput):
        verify_edited(DAMAGE[damage])


@pytest.mark.parametrize("spilled", [0, 12_345])
def test_only_temporary_files_are_counted(spilled, tmp_path):
    program = f"""
import os, sys
with open(sys.argv[1], "wb") as nameless:
    os.unlink(sys.argv[1])
    nameless.write(bytes({spilled}))
with open(sys.argv[1], "wb") as output:
    output.write(bytes(1000))
print("a warning", file=sys.stderr)
"""
    output = tmp_path / "output"
    command = Command((sys.executable, "-B", "-c", program, str(output)), output)
    assert measure.temporary_bytes(command) == spilled
    assert not output.exists()

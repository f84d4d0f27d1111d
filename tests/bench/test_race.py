"""Real processes are measured truly, and slow, failing and wrong ones are told apart."""

import sys

from bench import check
from bench.measure import Command, Run
from bench.race import Entrant, fastest_peer, race


def shell(name, script, output, **options):
    return Entrant(name, Command(("sh", "-c", script, "sh", str(output)), output), **options)


def test_peak_memory_is_the_childs_own(tmp_path):
    ballast = b"x" * (100 << 20)
    output = tmp_path / "output"
    hungry = Command((sys.executable, "-c", "b'x' * (50 << 20)"), output, prints="redirected")
    results = race([shell("tiny", ': > "$1"', output), Entrant("hungry", hungry)], runs=1)
    assert results["tiny"].peak_bytes < 10 << 20
    assert 50 << 20 < results["hungry"].peak_bytes < len(ballast)


def test_failed_wrong_and_stopped_programs_have_no_time(tmp_path):
    output = tmp_path / "output"
    entrants = [
        shell("wrong", 'echo oops > "$1"', output, verify=check.silent),
        shell("failing", "exit 3", output, is_peer=True),
        shell("quick", ': > "$1"', output, is_peer=True),
        shell("endless", "exec sleep 60", output, is_peer=True),
    ]
    results = race(entrants, runs=2)
    assert results["wrong"].wrong
    assert results["failing"].failure == "exit status 3"
    assert results["endless"].stopped_at
    assert [name for name, result in results.items() if result.seconds] == ["quick"]


def test_only_peers_near_the_fastest_are_repeated(tmp_path):
    def timer(command, _time_limit):
        command.output.touch()
        return Run(float(command.arguments[0]))

    entrants = [
        Entrant(time, Command((time,), tmp_path / "output"), is_peer=True)
        for time in ("2", "1", "1.4")
    ]
    results = race(entrants, runs=3, timer=timer)
    assert [len(result.runs) for result in results.values()] == [1, 3, 3]
    assert fastest_peer(results).name == "1"

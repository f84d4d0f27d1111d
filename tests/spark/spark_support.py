"""Tables to sort, the command as an oracle, and a stand-in for Spark."""

import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from rowsort import Error
from rowsort.spark import _driver, _job
from rowsort.spark._sizes import Sizes

TINY = Sizes(task_bytes=16_000, split_bytes=700, partition_bytes=10_000, blob_bytes=300)
FIRST_ROWS_SAMPLED = Sizes(split_bytes=900, most_sample_bytes=1)


@dataclass
class InProcessCluster:
    """Runs tasks one by one, and hands blobs over in a random order."""

    seed: int = 0
    jobs: list = field(default_factory=list)  # the name of each one's function
    partitions: dict = field(default_factory=dict)  # of the last shuffle

    def cores(self):
        return 2

    def map(self, function, items):
        self.jobs.append(getattr(function, "func", function).__name__)
        return [function(item) for item in items]

    def shuffle(self, scatter, items, partitions):
        self.jobs.append("partition")
        self.partitions = defaultdict(list)
        for item in items:
            for partition, blob in scatter(item):
                assert 0 <= partition < partitions
                self.partitions[partition].append(blob)
        for blobs in self.partitions.values():
            random.Random(self.seed).shuffle(blobs)
        return self

    def reduce(self, function, partitions):
        return [function(number, iter(self.partitions[number])) for number in partitions]


@dataclass
class Result:
    output: bytes
    messages: list


def arguments_for(options):
    words = []
    for name, value in options.items():
        option = "--key" if name == "keys" else "--" + name.replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            words.append(option if each is True else f"{option}={each}")
    return words


def by_command(command, inputs, options):
    run = subprocess.run([command, *arguments_for(options), *inputs], capture_output=True)
    assert run.returncode in (0, 2)
    return Result(run.stdout, run.stderr.decode().splitlines())


def parts_of(folder):
    assert Path(folder, "_SUCCESS").exists()
    parts = sorted(p for p in Path(folder).iterdir() if p.name not in ("_SUCCESS", "_title"))
    assert [part.name for part in parts] == [f"part-{n:05}" for n in range(max(len(parts), 1))]
    return parts


def joined(folder):
    return b"".join(part.read_bytes() for part in parts_of(folder))


def stored_parts(bucket, folder):
    first, *parts = [key for key in bucket.list() if key.startswith(f"{folder}/")]
    assert first == f"{folder}/_SUCCESS"
    assert parts == [f"{folder}/part-{n:05}" for n in range(len(parts))]
    return [bucket.get(part) for part in parts]


def by_cluster(cluster, inputs, folder, options, sizes):
    try:
        job = _job.Job(inputs, folder, options, header_in_each_part=False)
        report = _driver.run(job, cluster, sizes)
    except Error as error:
        assert not Path(folder).exists()
        return Result(b"", [f"rowsort: error: {error}"])
    return Result(joined(folder), [f"rowsort: warning: {text}" for text in report.warnings])


def lines(rows, end="\n"):
    return "".join(row + end for row in rows).encode()


def quoted_breaks(rows, seed=0, end="\n"):
    """Many lines inside quotes look just like rows."""
    draw = random.Random(seed)

    def note():
        fakes = (f"{draw.randrange(99)},{draw.randrange(9)},x" for _ in range(draw.randrange(12)))
        return draw.choice(["plain", '5" nail', '"a ""b"", c"', '"' + end.join(fakes) + '"'])

    return lines(["id,n,note", *(f"{i},{draw.randrange(40)},{note()}" for i in range(rows))], end)


def late_text(rows):
    """Numbers, and then just enough words to make it a text column."""
    numbers = (str(i * 7919 % 1000) for i in range(rows))
    return lines(["v", *numbers, *(f"w{i % 13}" for i in range(rows + 1))])


def late_decimal_comma(rows):
    """Only the last cell shows that the commas are decimal marks."""
    return lines(["v;n", *(f"{i % 7 + 1},{i * 37 % 900 + 100};{i}" for i in range(rows)), "2,5;0"])


def skewed(rows, seed=0):
    draw = random.Random(seed)
    keys = (500 if draw.random() < 0.8 else draw.randrange(1000) for _ in range(rows))
    return lines(["k,serial", *(f"{key},{i}" for i, key in enumerate(keys))])


def subtrees(rows, seed=0):
    draw = random.Random(seed)
    depth, table = 3, ["name,likes"]
    for i in range(rows):
        depth = draw.randrange(depth + 2) if i else depth
        table.append(f"{'  ' * depth}user{i},{draw.randrange(20)}")
    return lines(table)


def json_lines(rows, seed=0):
    draw = random.Random(seed)
    return lines(f'{{"user":{{"id":{draw.randrange(300)}}},"n":{i}}}' for i in range(rows))


CELLS = {
    "text": ["é", "e\u0301", "Zoe", "apple", "ab"],
    "bytes": [" a", "a", "B", "é"],
    "nocase": ["Straße", "STRASSE", "apple", "Bee"],
    "natural": ["a2", "a10", "a01", "b"],
    "locale(de)": ["Äpfel", "Zebra", "apfel", "Öl"],
    "order(low,mid,high)": ["high", "low", "mid"],
    "number": ["1e3", "-0.5", "$12", "1" * 40, "1000.0"],
    "date": ["2024-03-05", "5 Mar 2023", "2024-03-05T10:00:00+02:00"],
    "time": ["5:34", "9:05 PM", "25:00:01"],
    "size": ["512 B", "1.5 GiB", "4.0K"],
    "duration": ["15ms", "1h30m", "2d"],
    "ip": ["10.0.0.2", "10.0.0.10", "::1"],
    "version": ["v1.9.0", "1.10.0-rc.1", "1.10.0"],
    "month": ["Jan", "december", "May"],
    "weekday": ["Mon", "sunday", "Wed"],
}
EVERY_TYPE = ", ".join(f"c{i}:{kind}{'+-'[i % 2]}" for i, kind in enumerate(CELLS))


def every_type(rows, seed=0):
    """A column for each type, with misfits and missing cells."""
    draw = random.Random(seed)
    header = ",".join(f"c{i}" for i in range(len(CELLS)))
    pools = [cells * 4 + ["", "odd one"] for cells in CELLS.values()]
    return lines([header, *(",".join(map(draw.choice, pools)) for _ in range(rows))])

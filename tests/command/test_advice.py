"""Each warning about a table's layout offers something that makes it go."""

import re

import pytest
from processes import error_of, output_of, shell

TOTAL_ON_TOP = "k,v\nTotal,12\na,9\nb,3\n"
FOOTED = "k,v\na,9\nb,3\nTotal,12\n"
UNITS = "t,x\ns,m\n2,5\n1,7\n"
YEARS = "crop,2023\npear,40\nplum,7\n"


@pytest.mark.parametrize(
    ("table", "options", "advice"),
    [
        (TOTAL_ON_TOP, "-k v", "--header-rows 1"),
        (TOTAL_ON_TOP, "-k v", "--header-rows 2"),
        (FOOTED, "-k v", "--footer-rows 0"),
        (FOOTED, "-k v", "--footer-rows 1"),
        (UNITS, "-k t", "--header-rows 2"),
        (UNITS, "-k t:text", "--header-rows 1"),
        (YEARS, "-k 2", "-H"),
        (YEARS, "-k 2", "--header-rows 1"),
        ("pear,green\nfig,purple\nlime,green\n", "-k 1", "-H"),
        ("a,b\n2,x,\n1,y,\n", "-k a", "--header-rows 1"),
        ("a,b\nz,x\na,b\n", "-k a", "--header-rows 1"),
        ('id,n,note\n1,5,"cut\n2",1,x\n3,3,ok\n', "-k n", "--quote none"),
    ],
)
def test_an_option_cures_it(rowsort, tmp_path, table, options, advice):
    (tmp_path / "t").write_text(table)
    [warning] = shell(rowsort, tmp_path, f"rowsort {options} t").stderr.decode().splitlines()
    assert advice in warning
    assert output_of(shell(rowsort, tmp_path, f"rowsort {options} {advice} t"))


@pytest.mark.parametrize(
    ("table", "before", "advice", "after"),
    [
        ("x,y\nk,v\nb,1\n", "rowsort -k k t", "--header-rows N", "rowsort -k k --header-rows 2 t"),
        (
            "k,v\nb,1\nc,1\na,x\\,y\nd,1\n",
            "rowsort -k k t",
            "--escape",
            "rowsort -k k --escape '\\' t",
        ),
        (
            "k,v\nb,x\n",
            "cat t t | rowsort -k k",
            "give them to rowsort one by one",
            "rowsort -k k t t",
        ),
        (
            "id,up\n1,0\n2,1\n",
            "rowsort --tree id,up -k id t",
            "--missing",
            "rowsort --tree id,up -k id --missing 0 t",
        ),
        (
            "| k | v |\n|---|---|\n| b | x|y |\n| a | z |\n",
            "rowsort -k k t",
            "Write \\| for a pipe",
            "sed 's/x|y/x\\\\|y/' t | rowsort -k k",
        ),
        ("k\nb\n", "rowsort -k k t -o o.json", "extension", "rowsort -k k t -o o; cat o"),
    ],
)
def test_another_command_cures_it(rowsort, tmp_path, table, before, advice, after):
    (tmp_path / "t").write_text(table)
    [warning] = shell(rowsort, tmp_path, before).stderr.decode().splitlines()
    assert advice in warning
    assert output_of(shell(rowsort, tmp_path, after))


NAMES = ["$(touch ran)", "it's `touch ran`", "a\\'; touch ran #", "x\t$(touch ran)", "!! *"]


def csv_of(*cells):
    return "".join('"{}",x\n'.format(cell.replace('"', '""')) for cell in cells)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("cells", "pattern"),
    [
        (["3.9", "3.10", "3.8"], r"Use (.*) if these are versions"),
        (["03/11/2024", "10/02/2024"], r"Use (.*) for day first"),
        (["21:05", "1:00:12"], r"Use (.*) if two parts"),
        (["950K", "2B"], r"Use (.*) if it is billions"),
        (["1/2", "3/8", "1/16"], r"Use (.*) to sort them by value"),
        (["1", "2", "3", "4", "5", "a", "b", "c", "d"], r"or use (.*) to sort the whole"),
    ],
)
def test_a_key_in_advice_can_be_pasted(rowsort, tmp_path, name, cells, pattern):
    (tmp_path / "t").write_text(csv_of(name, *cells))
    said = shell(rowsort, tmp_path, "rowsort --header-rows 1 -k 1 t").stderr.decode()
    key = re.search(pattern, said)[1]
    assert output_of(shell(rowsort, tmp_path, f"rowsort --header-rows 1 -k {key} t"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("interpreter", ["bash", "zsh", "fish", "sh"])
@pytest.mark.parametrize(
    "cell", ["$(touch ran) isn't", "\\'(touch ran)\\", "=ls", "%self", '"; touch ran']
)
def test_a_cell_in_advice_can_be_pasted(rowsort, tmp_path, interpreter, cell):
    (tmp_path / "t").write_text(csv_of("n", "1", "2", "3", cell))
    said = shell(rowsort, tmp_path, "rowsort -k n t").stderr.decode()
    (tmp_path / "line").write_text("rowsort -k n t " + re.search("Use (.*) if that", said)[1])
    assert output_of(shell(rowsort, tmp_path, f"{interpreter} line"))
    assert not (tmp_path / "ran").exists()


def test_a_suggested_name_can_be_pasted(rowsort, tmp_path):
    (tmp_path / "t").write_text(csv_of("price`touch ran`", "1"))
    said = error_of(shell(rowsort, tmp_path, "rowsort -k price t"))
    name = re.search(r"did you mean (.*)\?", said)[1]
    assert output_of(shell(rowsort, tmp_path, f"rowsort -k {name} t"))
    assert not (tmp_path / "ran").exists()

import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from installing import (
    assert_command_sorts,
    assert_needs_only_the_c_library,
    assert_notices_are_whole,
    assert_python_examples_run,
    assert_spark_command_is_installed,
    new_environment,
    pip_install,
    run,
)

# What every manylinux system has.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


@pytest.fixture(scope="module")
def programs(dist, tmp_path_factory):
    [wheel] = dist.glob("rowsort-*-cp310-abi3-manylinux*.whl")
    programs = new_environment(tmp_path_factory.mktemp("wheel"))
    run(*pip_install(programs), wheel)
    return programs


@pytest.fixture(scope="module")
def package(programs):
    [folder] = programs.parent.glob("lib/python*/site-packages/rowsort")
    return folder


def test_gives_the_commands(programs):
    assert_command_sorts(programs / "rowsort")
    assert_spark_command_is_installed(programs)


def test_the_extra_sorts_parquet(dist, tmp_path):
    """In an environment of its own, since the others show that pyarrow is not needed."""
    programs = new_environment(tmp_path / "environment")
    run(*pip_install(programs), "--no-compile", f"{next(dist.glob('*.whl'))}[parquet]")
    pq.write_table(pa.table({"k": ["9", "10"]}), tmp_path / "in.parquet")
    run(programs / "rowsort", "in.parquet", "-o", "out.parquet", cwd=tmp_path)
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {"k": ["10", "9"]}


def test_the_command_is_the_native_binary(programs):
    assert_needs_only_the_c_library(programs / "rowsort")


def test_documented_examples_run(programs, example_folder):
    assert_python_examples_run(programs, example_folder)


def test_carries_its_libraries(package):
    [module] = package.glob("_native*.so")
    found = dict(re.findall(r"(\S+) => (\S+)", run("ldd", module)))
    carried = [path for name, path in found.items() if not SYSTEM_LIBRARY.match(name)]
    assert any("libicudata" in path for path in carried)
    assert [path for path in carried if "/rowsort.libs/" not in path] == []


def test_carries_its_types(package):
    assert (package / "py.typed").is_file()
    assert (package / "_native.pyi").is_file()


def test_every_version_is_the_same(programs):
    code = (
        "import rowsort, importlib.metadata as m; print(m.version('rowsort'), rowsort.__version__)"
    )
    version = run(programs / "rowsort", "--version").split()[1]
    assert run(programs / "python", "-c", code).split() == [version, version]


def test_carries_the_notices_of_its_libraries(package):
    assert_notices_are_whole(package / "notices")

import pytest
from installing import BUILD, ROOT, documented, run


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """What `make package` makes."""
    folder = tmp_path_factory.mktemp("dist")
    run(ROOT / "scripts/package", BUILD, folder)
    return folder


@pytest.fixture
def example_folder(tmp_path):
    """A folder with the table that the examples of docs/library.md read."""
    [(table, _)] = documented("csv")
    (tmp_path / "results.csv").write_text(table)
    return tmp_path

"""Times rowsort against its peers and checks its output. Run `python -m bench --help`."""

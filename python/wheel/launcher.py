#!python
"""Becomes the native command that lies in the package, without importing the package."""

import os
import sys

for folder in sys.path:
    command = os.path.join(folder, "rowsort", "bin", "rowsort")
    if os.path.isfile(command):
        os.execv(command, sys.argv)
print("rowsort: error: its package is not on Python's path. Install it again.", file=sys.stderr)
sys.exit(2)

#!python
"""Becomes the native command that lies in the package, without importing the package."""

import os
import sys
from importlib.machinery import PathFinder

package = os.path.dirname(PathFinder.find_spec("rowsort").origin)
os.execv(os.path.join(package, "bin", "rowsort"), sys.argv)

"""Runs first in the browser's Python. static/loader/python.js turns collection on again after start-up."""

import gc
import os
import sys

from bundles import ARRIVALS, Bundles

# Importing makes many objects and almost no garbage, so looking for garbage then is wasted time.
gc.disable()
# The compiler runs on this library too, and has no bundles.
if os.path.isdir(ARRIVALS):
    # After the modules that are built in or frozen, and before those in folders.
    sys.meta_path.insert(-1, Bundles())

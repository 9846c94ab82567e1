"""Runs experiment.py with each flip held until the test has seen it. The test also keeps the clock."""

import os
import runpy
import sys

sys.path.insert(0, os.getcwd())

import rig
from psychopy import core, visual

to_test = open(os.environ["TO_TEST"], "w", buffering=1)  # noqa: SIM115
from_test = open(os.environ["FROM_TEST"])  # noqa: SIM115
real_flip, seconds = visual.Window.flip, 0.0


def flip(window):
    global seconds
    real_flip(window)
    print("flip", file=to_test)
    seconds = float(from_test.readline().split()[0]) / 1000


def start():
    """A new window flips a few times by itself."""
    visual.Window.flip, core.getTime = flip, lambda: seconds


def open_window(window, *arguments, real=visual.Window.__init__, **options):
    real(window, *arguments, **options)
    start()


visual.Window.__init__ = open_window
rig.send_trigger = lambda code: print(code, file=to_test)
sys.argv[0] = "experiment.py"
runpy.run_path("experiment.py", run_name="__main__")

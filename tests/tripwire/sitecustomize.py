"""Send a signal to a run from within one of its jobs, so that it arrives at a known point on any machine.

Python imports this at start-up if its folder is on PYTHONPATH. The environment's TRIPWIRE is JSON, with:

    steps       the rules whose jobs trip it
    moment      "start"; "write", when a file is written but not yet in its place; or "end", when all are
    send        the signal's name
    everyone    whether all processes of the run get it, or the command alone
"""

import atexit
import json
import os
import signal
import sys

TRIPWIRE = json.loads(os.environ["TRIPWIRE"])


def trip():
    send = os.killpg if TRIPWIRE["everyone"] else os.kill
    send(os.getpgrp(), signal.Signals[TRIPWIRE["send"]])
    while True:
        signal.pause()


def trip_on_rename(event, arguments):
    if event == "os.rename" and ".partial." in str(arguments[0]):
        trip()


def step_of_this_process():
    if "signmine.pipeline.jobs" not in sys.orig_argv:
        return None
    return sys.orig_argv[-2]


if step_of_this_process() in TRIPWIRE["steps"]:
    match TRIPWIRE["moment"]:
        case "start":
            trip()
        case "write":
            sys.addaudithook(trip_on_rename)
        case "end":
            atexit.register(trip)

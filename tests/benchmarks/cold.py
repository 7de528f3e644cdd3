"""Measurements. Each is made in a new process, so that every cache is cold."""

import importlib
import multiprocessing
import os
import pkgutil
import signal
import subprocess
import time

import rollbook

# An installed package has its bytecode, so a checkout must be allowed to keep its own.
ENV = os.environ | {"NO_MKDOCS_2_WARNING": "1", "PYTHONDONTWRITEBYTECODE": ""}


def _give_up(*_):
    raise KeyboardInterrupt  # Any other would be taken for the rule's own error.


def _measure(job, patience, pipe):
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, patience)
    start = time.thread_time()
    try:
        answer = job()
    except (KeyboardInterrupt, rollbook.RollbookError):
        answer = None
    pipe.send((time.thread_time() - start, answer))


def cpu(job, patience=60):
    """CPU seconds, imports apart, and the answer. That is None if the job is refused or runs out of time."""
    for module in pkgutil.walk_packages(rollbook.__path__, "rollbook."):
        importlib.import_module(module.name)
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_measure, args=(job, patience, theirs))
    process.start()
    theirs.close()
    found = ours.recv()
    process.join()
    return found


def wall(command, folder, **env):
    """The seconds that a command takes, and its output."""
    start = time.perf_counter()
    output = subprocess.check_output(command, cwd=folder, env=ENV | env, encoding="utf-8")
    return time.perf_counter() - start, output


def verdict(figure, is_met, goal):
    print(f"{figure}, for a goal of {goal}{'' if is_met else ': MISSED'}", flush=True)

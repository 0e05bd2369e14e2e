"""Runs one kind of trial on everything public, and prints a line for each that fails.

To see a failure again, in a scratch directory and with tests/ on PYTHONPATH:

    python tests/arguments/sweep.py bad_calls --only 'lmmc.topk'
"""

import argparse
import functools
import gc
import importlib
import random
import re
import sys
import warnings

import numpy
import scipy.linalg
from capped import run_capped
from public_calls import subjects

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kind", choices=["bad_calls", "meddling", "bare_objects"])
parser.add_argument("--only", default="", help="a pattern for the names to try")
parser.add_argument("--matching", default="", help="a pattern for the labels of the trials")
parser.add_argument("--most", type=int, help="the number of trials to sample for each name")
options = parser.parse_args()
matches = re.compile(options.matching).search
kind = importlib.import_module(options.kind)


def sampled(subject):
    rng = random.Random(subject.name)
    trials = [each for each in kind.trials(subject, rng) if matches(each[0])]
    return rng.sample(trials, min(options.most, len(trials))) if options.most else trials


warnings.simplefilter("ignore")
sys.modules.update(cuda=None, pyopencl=None)  # a driver may abort under the cap on memory
chosen = [
    each for each in getattr(kind, "subjects", subjects)() if re.search(options.only, each.name)
]
# Each has a BLAS of its own, which must take its buffers before the cap is set.
scipy.linalg.lu_factor(numpy.linalg.inv(numpy.eye(2)))
for subject in chosen:
    getattr(subject, "calls", None)
gc.freeze()
run_capped([functools.partial(sampled, subject) for subject in chosen])

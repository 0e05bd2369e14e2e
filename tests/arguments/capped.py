"""Runs trials in forked children under caps on memory and time, and names each one that fails.

A trial is a label and a function, which gives a complaint or None.
"""

import itertools
import mmap
import os
import resource
import signal
import sys
import traceback
from pathlib import Path

MEMORY = 2**28  # bytes, beyond what the process has at the start
FILE_BYTES = 2**24
CPU_SECONDS = 5
WAITING_SECONDS = 120  # a deadlock uses no CPU
IS_SANITIZED = "ASAN_OPTIONS" in os.environ
# AddressSanitizer reserves terabytes of addresses, so its own allocator has to keep the cap.
SANITIZER_CAP = f"allocator_may_return_null=1:max_allocation_size_mb={MEMORY >> 20}"


def work(groups, first_group, first_trial, progress):
    if not IS_SANITIZED:
        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        limit = mapped + MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_BYTES, FILE_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for group, trials in enumerate(groups[first_group:], first_group):
        numbered = itertools.islice(enumerate(trials()), first_trial, None)
        first_trial = 0
        for number, (label, trial) in numbered:
            progress.seek(0)
            progress.write(f"{group} {number} {label}\n".encode())
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS * (1 + 9 * IS_SANITIZED))
            signal.alarm(WAITING_SECONDS)
            if complaint := trial():
                print(f"{label}: {complaint!a:.300}", flush=True)


def run_capped(groups):
    """Prints a line for each failure. A group is a function that always gives the same trials."""
    progress, start = mmap.mmap(-1, 4096), (0, 0)
    while True:
        if (child := os.fork()) == 0:
            try:
                work(groups, *start, progress)
            except BaseException:
                traceback.print_exc()
                os._exit(os.EX_SOFTWARE)
            os._exit(0)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if code == 0:
            return
        progress.seek(0)
        group, number, label = progress.readline().decode().rstrip().split(" ", 2)
        if code == os.EX_SOFTWARE or (int(group), int(number)) < start:
            sys.exit(f"the sweep itself failed, at or after {label}")
        hung = -code in (signal.SIGPROF, signal.SIGALRM)
        print(f"{label}: {'hung' if hung else f'crashed, with exit code {code}'}", flush=True)
        start = int(group), int(number) + 1

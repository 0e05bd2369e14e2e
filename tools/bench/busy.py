"""Runs a busy process for each core, and compares all threads in each against one thread."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import lmmc

from .harness import print_cells, print_heading

ROUNDS = 5
ROUND_SECONDS = 0.4
WORK = {
    "add, 50,000": "short + short",
    "add, 200,000": "vector + vector",
    "add, 200,000, between stretches of Python": "vector + vector, sum(range(2000))",
    "matmul 256³": "square @ square",
    "exp, 4M": "long.exp()",
}


def count_calls(code: str, threads: int, start: float) -> int:
    lmmc.set_num_threads(threads)
    shapes = {"short": [50_000], "vector": [200_000], "square": [256, 256], "long": [4_000_000]}
    call = eval(f"lambda: ({code})", {name: lmmc.ones(shape) for name, shape in shapes.items()})
    time.sleep(max(start - time.monotonic(), 0))
    calls = 0
    while time.monotonic() < start + ROUND_SECONDS:
        call()
        calls += 1
    return calls


def main() -> None:
    cores = lmmc.get_num_threads()
    print_heading("Work", "Calls a second, on one thread each", "On all threads", "Ratio")
    with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as processes:
        for name, code in WORK.items():
            calls = dict.fromkeys((1, cores), 0)
            for threads in [*calls] * ROUNDS:
                job = count_calls, code, threads, time.monotonic() + 0.1
                running = [processes.submit(*job) for _ in range(cores)]
                calls[threads] += sum(process.result() for process in running)
            rates = (f"{count / ROUNDS / ROUND_SECONDS:,.0f}" for count in calls.values())
            print_cells(name, *rates, f"{calls[cores] / calls[1]:.2f}")


if __name__ == "__main__":
    main()

"""The pool's life: it starts late, sleeps, survives fork, and serves any number of callers."""

import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lmmc


def test_workers_start_only_when_an_op_needs_them(fresh_python):
    code = """
        (lmmc.ones(1000) + 1).sum()
        print(len(workers()))
        for count in (1, 2, 5):
            lmmc.set_num_threads(count)
            compute()
            print(len(workers()))
    """
    assert fresh_python(code, LMMC_NUM_THREADS="4").split() == ["0", "0", "1", "4"]


def test_idle_workers_sleep_and_stay_asleep(fresh_python):
    code = """
        import time

        def states():
            lines = [(task / "status").read_text().splitlines() for task in workers()]
            return [line for line in sum(lines, []) if "State" in line or "ctxt_switches" in line]

        compute()
        while "running" in str(states()):
            time.sleep(0.01)
        time.sleep(0.4)  # a worker that found its core crowded wakes once more, after its rest
        before = states()
        time.sleep(0.2)
        assert len(before) == 6 and states() == before
        compute()
    """
    fresh_python(code, LMMC_NUM_THREADS="3")


def test_workers_take_only_the_signals_that_they_cause(fresh_python):
    code = """
        import signal

        compute()
        assert signal.pthread_sigmask(signal.SIG_BLOCK, []) == set()
        for task in workers():
            while "State:\\tS" not in (status := (task / "status").read_text()):
                os.sched_yield()  # a thread that is still starting blocks everything
            print(status.split("SigBlk:")[1].split()[0])
    """
    mask = int(fresh_python(code, LMMC_NUM_THREADS="2"), 16)
    blocked = {number for number in signal.Signals if mask >> (number - 1) & 1}
    assert {signal.SIGINT, signal.SIGTERM, signal.SIGALRM} <= blocked
    assert not blocked & {signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL}


@pytest.mark.parametrize("busy_threads", [0, 2])
def test_a_forked_child_computes_on_workers_of_its_own(fresh_python, busy_threads):
    code = f"""
        import signal, threading

        def keep_busy():
            while not done:
                compute()

        done = False
        compute()
        for _ in range({busy_threads}):
            threading.Thread(target=keep_busy).start()
        statuses = set()
        for _ in range(10):
            if os.fork() == 0:
                signal.alarm(60)
                compute()
                os._exit(len(workers()))
            statuses.add(os.waitstatus_to_exitcode(os.wait()[1]))
        done = True
        compute()
        print(statuses)
    """
    assert fresh_python(code, LMMC_NUM_THREADS="3") == "{2}"


def test_the_process_exits_while_a_daemon_thread_computes(fresh_python):
    code = """
        import itertools, threading

        compute()
        threading.Thread(target=lambda: [compute() for _ in itertools.count()], daemon=True).start()
        compute()
    """
    fresh_python(code, LMMC_NUM_THREADS="3")


@pytest.mark.unsanitized("the sanitizer itself dies if it cannot map memory")
def test_an_op_works_alone_if_no_worker_can_start(fresh_python):
    code = """
        import resource

        x = lmmc.zeros(1 << 20)
        x.add_(1).sum().item()  # an op's module is mapped at its first call, which needs room
        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        limits = resource.getrlimit(resource.RLIMIT_AS)
        lmmc.set_num_threads(4)
        resource.setrlimit(resource.RLIMIT_AS, (mapped + (1 << 20), limits[1]))  # less than a stack
        print(x.add_(1).sum().item() == 1 << 21, len(workers()))
        resource.setrlimit(resource.RLIMIT_AS, limits)
        compute()
        print(len(workers()))
    """
    assert fresh_python(code, LMMC_NUM_THREADS="1").split() == ["True", "0", "3"]


@pytest.fixture
def restores_thread_count():
    before = lmmc.get_num_threads()
    yield
    lmmc.set_num_threads(before)


def test_concurrent_callers_get_the_bits_of_a_single_thread(restores_thread_count, no_leaks):
    def work(seed, threads):
        lmmc.set_num_threads(threads)
        x = lmmc.from_numpy(np.random.default_rng(seed).random((300, 300), np.float32))
        return [result.numpy().tobytes() for result in (x.exp() + x.T, x @ x, x.sum(), x.sum(0))]

    expected = [work(seed, 1) for seed in range(24)]
    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(work, range(24), [2, 3, 7] * 8)) == expected


LARGE_OPS = {
    "add": lambda x: x + x,
    "in place": lambda x: x.mul_(1),
    "fill": lambda x: x.fill_(1),
    "cast": lambda x: x.double(),
    "contiguous": lambda x: x.T.contiguous(),
    "sum": lambda x: x.sum(),
    "matmul": lambda x: x[:64] @ x,
}


@pytest.mark.parametrize("name", LARGE_OPS)
def test_a_large_op_releases_the_gil(name):
    """With so long a switch interval, the bystander runs only if an op lets it."""
    x, gate, ran = lmmc.ones(1024, 1024), threading.Lock(), []
    gate.acquire()
    bystander = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        bystander.start()
        gate.release()
        for _ in range(10_000):
            LARGE_OPS[name](x)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        bystander.join()

"""A loader's worker processes: their order, seeds, failures and ends."""

import gc
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import lmmc
from lmmc.utils import data
from lmmc.utils.data import get_worker_info

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


class Calls(data.Dataset):
    def __init__(self, function, length=8):
        self.function, self.length = function, length

    def __getitem__(self, index):
        return self.function(index)

    def __len__(self):
        return self.length


def loader_of(function, length=8, **options):
    options = {"batch_size": None, "num_workers": 2, "multiprocessing_context": "fork"} | options
    return data.DataLoader(Calls(function, length), **options)


def open_files():
    return len(os.listdir("/proc/self/fd"))


@pytest.fixture(autouse=True)
def nothing_is_left():
    """With no help from the garbage collector."""
    before = open_files(), set(multiprocessing.active_children())
    gc.disable()
    yield
    after = open_files(), set(multiprocessing.active_children())
    gc.enable()
    assert after[0] <= before[0] and after[1] <= before[1]


def test_batches_keep_their_order_and_no_descriptors():
    def sample(i):
        time.sleep(0.002 * (i % 3))
        return {"x": lmmc.full((300, 100), i), "worker": get_worker_info().id}

    before = open_files()
    batches = list(loader_of(sample, 21, batch_size=2, num_workers=3))
    assert open_files() <= before and get_worker_info() is None
    assert lmmc.cat([batch["x"].add_(1) for batch in batches])[:, -1, -1].tolist() == [
        *range(1, 22)
    ]
    assert [batch["worker"][0].item() for batch in batches] == [i % 3 for i in range(11)]


def test_a_slow_batch_can_be_overtaken():
    event = multiprocessing.get_context("fork").Event()
    batches = iter(loader_of(lambda i: i if i or event.wait(60) else None, in_order=False))
    assert [next(batches), next(batches)] == [1, 3]
    event.set()
    assert sorted(batches) == [0, 2, 4, 5, 6, 7]


def test_large_keys_and_deep_queues_do_not_block():
    keys = [bytes(1 << 20)] * 6 + [b""] * 1200
    assert list(loader_of(bytes, sampler=keys, prefetch_factor=600, num_workers=1)) == keys


def test_streams_of_different_lengths():
    class Split(data.IterableDataset):
        def __iter__(self):
            return iter([range(1), range(10, 17), range(20, 23)][get_worker_info().id])

    loader = data.DataLoader(
        Split(), 2, num_workers=3, persistent_workers=True, multiprocessing_context="fork"
    )
    for _ in range(2):
        assert [x.tolist() for x in loader] == [
            [0],
            [10, 11],
            [20, 21],
            [12, 13],
            [22],
            [14, 15],
            [16],
        ]


@pytest.mark.parametrize("persistent", [False, True])
def test_workers_are_seeded_apart_anew_and_repeatably(persistent):
    def draws():
        lmmc.manual_seed(0)
        loader = loader_of(
            lambda _: [lmmc.rand((), dtype=lmmc.float64).item(), random.random(), np.random.rand()],
            4,
            persistent_workers=persistent,
        )
        return [number for _ in range(2) for sample in loader for number in sample]

    assert len(set(first := draws())) == 24 and draws() == first


def test_workers_do_not_change_a_shuffle():
    def order(count):
        lmmc.manual_seed(0)
        return list(loader_of(int, shuffle=True, num_workers=count))

    assert order(0) == order(2) != list(range(8))


def test_persistent_workers_are_prepared_once_and_forget_an_unfinished_epoch():
    prepared = []
    loader = loader_of(
        lambda i: [i, os.getpid(), len(prepared)],
        persistent_workers=True,
        worker_init_fn=prepared.append,
    )
    first = next(iter(loader))
    epoch = list(loader)
    assert epoch[0] == first and [(i, count) for i, _, count in epoch] == [(i, 1) for i in range(8)]
    assert [(a[0], b[0]) for a, b in zip(loader, loader, strict=True)] == [(i, i) for i in range(8)]


class Awkward(Exception):
    def __init__(self, a, b):
        super().__init__(a + b)


def throw(exception):
    raise exception


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        (lambda: {}["absent"], KeyError, r"(?s)worker 1 raised.*test_workers.py.*absent"),
        (lambda: throw(Awkward("a", "b")), lmmc.Error, "Awkward: ab"),
        (lambda: lambda: 0, Exception, "pickle|local object"),
    ],
)
def test_an_exception_comes_in_its_turn_and_the_epoch_goes_on(fault, kind, message):
    batches = iter(loader_of(lambda i: fault() if i == 1 else i, 4))
    assert next(batches) == 0
    with pytest.raises(kind, match=message):
        next(batches)
    assert list(batches) == [2, 3]


def test_a_failure_to_prepare_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(loader_of(int, worker_init_fn=lambda number: 1 / number))


def die_leaving_a_child():
    if not os.fork():
        time.sleep(2)
    os._exit(4)


def exit_leaving_a_thread():
    threading.Thread(target=time.sleep, args=(600,), daemon=False).start()
    sys.exit()


@pytest.mark.parametrize(
    ("death", "message"),
    [
        (lambda: sys.exit(), "exited with status 0"),
        (lambda: os._exit(3), "exited with status 3"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), r"was killed \(Killed\)"),
        (die_leaving_a_child, "exited with status 4"),
        (exit_leaving_a_thread, "exited"),
    ],
)
def test_a_death_is_an_error_even_while_another_worker_is_awaited(death, message):
    with pytest.raises(lmmc.Error, match=rf"^DataLoader: worker 1 \(pid \d+\) {message}"):
        list(loader_of(lambda i: death() if i else time.sleep(600)))


def test_a_timeout_ends_the_workers_and_the_iterator():
    batches = iter(loader_of(lambda _: time.sleep(600), timeout=0.01))
    with pytest.raises(lmmc.Error, match="timeout"):
        next(batches)
    with pytest.raises(lmmc.Error, match="workers have ended"):
        next(batches)


def test_dropping_an_iterator_ends_even_busy_workers():
    assert next(iter(loader_of(lambda i: i and time.sleep(600)))) == 0


def test_workers_outlive_the_loaders_of_others():
    outer = iter(loader_of(int))
    assert list(loader_of(lambda i: -i, 2)) == [0, -1] and list(outer) == list(range(8))


PRELUDE = """
import multiprocessing, os, time
import lmmc
from lmmc.utils.data import DataLoader, Dataset

class Stuck(Dataset):
    def __init__(self):
        self.ballast, self.shared = bytes(1 << 20), lmmc.zeros(2).share_memory_()
        self.lock = multiprocessing.get_context("spawn").Lock()

    def __getitem__(self, i):
        time.sleep(600 * (i > 1))
        self.shared[i] = os.getpid()
        return lmmc.tensor(os.getpid())

def start(method):
    options = dict(sampler=range(9), num_workers=2, multiprocessing_context=method)
    batches = iter(DataLoader(dataset := Stuck(), **options))
    pids = [next(batches).item(), next(batches).item()]
    assert dataset.shared.tolist() == pids
    print(*pids, flush=True)
    return batches
"""


def run_script(directory, text):
    """It returns only when every process that has the script's output has ended."""
    (script := directory / "script.py").write_text(PRELUDE + text)
    environment = os.environ | {"PYTHONPATH": str(Path(lmmc.__file__).parents[1])}
    command = [sys.executable, script]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("method", "end", "status"),
    [("fork", "pass", 0), ("fork", "os.kill(os.getpid(), 9)", -9), ("spawn", "os._exit(0)", 0)],
)
def test_workers_end_with_their_parent(tmp_path, method, end, status):
    done = run_script(tmp_path, f"if __name__ == '__main__':\n b = start({method!r}); {end}")
    assert (len(set(done.stdout.split())), done.returncode) == (2, status), done.stderr


def test_a_spawned_worker_that_cannot_start_is_an_error(tmp_path):
    done = run_script(tmp_path, "start('spawn')")
    assert "lmmc.Error: DataLoader: worker" in done.stderr and "__main__" in done.stderr


def test_a_stop_iteration_in_worker_init_fn_is_an_error():
    with pytest.raises(lmmc.Error, match="StopIteration"):
        list(loader_of(int, worker_init_fn=lambda _: next(iter(()))))
    gc.collect()


def test_a_death_is_noticed_though_the_workers_end_is_held_elsewhere():
    """As it is by a process that another thread forks while the worker starts."""
    held = []

    class Leaky(type(multiprocessing.get_context("fork"))):
        def Process(self, args, **options):
            held.append(os.dup(args[0].fileno()))
            return super().Process(args=args, **options)

    with pytest.raises(lmmc.Error, match="exited with status 3"):
        list(loader_of(lambda _: os._exit(3), num_workers=1, multiprocessing_context=Leaky()))
    os.close(*held)

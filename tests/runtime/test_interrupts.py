"""Ctrl-C stops whatever is long, between one op and the next, and leaves nothing behind."""

import collections
import signal

import pytest

import lmmc

from samples import threads


def a_graph():
    def products(x):
        for _ in range(300):
            x = x @ x
        return x

    x = lmmc.zeros(1024, 1024)
    return lmmc.compile(products).graph(x), x


def a_backward():
    y = x = lmmc.zeros(20_000, requires_grad=True)
    for _ in range(3000):
        y = lmmc.cat([y, x])[20_000 - 1 : -1]  # their gradients run no Python
    return (y.sum().backward,)


def drain(iterator):
    return collections.deque, iterator, 0


def repeated(*shape):
    return lmmc.zeros((), dtype=lmmc.bool).expand(shape)


LONG_CALLS = {
    "graph": a_graph,
    "backward": a_backward,
    "tolist": lambda: (repeated(5_000_000).tolist,),
    "tolist of rows": lambda: (repeated(5_000_000, 1).tolist,),
    "tensor": lambda: (lmmc.tensor, range(20_000_000)),
    "rows": lambda: drain(iter(repeated(10**8))),
    "flat": lambda: drain(repeated(10**9).flat),
    "ndenumerate": lambda: drain(lmmc.ndenumerate(repeated(10**8))),
    "nditer": lambda: drain(lmmc.nditer(repeated(10**8, 1), lmmc.arange(2))),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_signal_handlers_run_during_one_long_call(name, no_leaks):
    """Python itself would run the handler once at most, when the call was over."""
    function, *arguments = LONG_CALLS[name]()
    turns = []

    def call():
        function(*arguments)

    def interrupt_at_the_third_turn(_number, frame):
        if frame.f_code is call.__code__:
            turns.append(True)
            if len(turns) == 3:
                raise KeyboardInterrupt

    former = signal.signal(signal.SIGALRM, interrupt_at_the_third_turn)
    signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
    try:
        with threads(1), pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, former)
    assert lmmc.is_grad_enabled()


def test_ctrl_c_in_a_loop_of_ops(fresh_python):
    code = """
        import signal

        x, w = lmmc.ones(300, 300), lmmc.ones(300, requires_grad=True)
        compiled = lmmc.compile(lambda x: (x + lmmc.rand(300)).tanh() @ x)

        def step():
            (compiled(x) @ w).sort().values.sum().backward()
            compute()

        step()
        # Not SIGINT from a thread, since `threading` is not safe against an interrupt in `start`.
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        before = lmmc.memory_stats()["live_bytes"]
        for turn in range(1, 21):
            try:
                signal.setitimer(signal.ITIMER_REAL, turn / 5000)
                while True:
                    step()
            except KeyboardInterrupt:
                lmmc.set_grad_enabled(True)  # as with any `with`, it may come in an `__exit__`
        step()
        print(lmmc.memory_stats()["live_bytes"] - before)
    """
    assert fresh_python(code, LMMC_NUM_THREADS="3") == "0"

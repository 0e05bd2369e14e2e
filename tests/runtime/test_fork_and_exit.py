"""A process may fork or end at any moment, whatever its other threads hold."""

import pytest

# Each holds one of the locks for much of its time.
LOCK_HOLDERS = {
    "allocator": "[lmmc.empty(size << 14) for size in range(1, 50)], lmmc.empty_cache()",
    "generator": "lmmc.rand(200_000), lmmc.randint(9, (100_000,), generator=generator)",
    "grad": "large.backward(ones)",
    "gradients": "(small * small).sum().backward()",
    "resizing": "plain.resize_(3).resize_(2)",
    "compiled": "compiled(ones)",
}


@pytest.mark.parametrize("name", LOCK_HOLDERS)
def test_a_forked_child_finds_no_lock_held(fresh_python, name):
    code = f"""
        import signal, threading, time

        ones, plain = lmmc.ones(400_000), lmmc.ones(3)
        large, small = [lmmc.ones(size, requires_grad=True) for size in (400_000, 3)]
        generator = {name == "generator"} and lmmc.Generator()
        compiled = {name == "compiled"} and lmmc.compile(lambda x: (x + 1).exp().sum())

        def work():
            {LOCK_HOLDERS[name]}

        def keep_working():
            while not done:
                work()

        done = False
        sys.setswitchinterval(1e-4)
        work()
        for _ in range(2):
            threading.Thread(target=keep_working).start()
        statuses = set()
        while len(statuses) < 8 and not any(status for _, status in statuses):
            time.sleep(0.001)
            if os.fork() == 0:
                signal.alarm(20)
                work()
                os._exit(0)
            statuses.add(os.wait())
        done = True
        print({{status for _, status in statuses}})
    """
    assert fresh_python(code, LMMC_NUM_THREADS="2") == "{0}"


def test_a_fork_from_inside_backward(fresh_python):
    code = """
        x, children = lmmc.ones(2, requires_grad=True), []
        x.register_hook(lambda grad: children.append(os.fork()))
        (x * 3).sum().backward()
        if children == [0]:
            os._exit(int((x * x.grad).sum().item()))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert fresh_python(code) == "6"


EXPORTS = """
        import ctypes, threading
        import numpy as np

        def exports():
            found = []
            for t in (lmmc.ones(1 << 15), lmmc.from_numpy(np.ones(9)), lmmc.from_dlpack(np.ones(9)),
                      lmmc.frombuffer(bytearray(8), dtype=lmmc.int8)):
                found += [t, memoryview(t), t.numpy(), np.from_dlpack(t), t.__dlpack__(), t.flat]
            found.append(found)
            return found
"""


def test_exit_with_live_exports_and_imports(fresh_python):
    code = f"""{EXPORTS}
        class Late:
            def __del__(self, write=os.write):
                write(1, b"%d" % (self.held[1][0] + self.held[0].numel()))

        def churn():
            held = exports()
            while True:
                exports().clear()

        kept, late = exports(), Late()
        late.held = sys.held = np.held = exports()[:-1]
        sys.late, late = late, None
        sys.setswitchinterval(1e-5)
        for _ in range(3):
            threading.Thread(target=churn, daemon=True).start()
        compute()
    """
    assert fresh_python(code, LMMC_NUM_THREADS="2") == str(1 + (1 << 15))


def test_a_consumer_lets_go_on_its_own_threads_during_and_after_the_exit(fresh_python):
    code = f"""{EXPORTS}
        import atexit

        libc, api, pointer = ctypes.CDLL(None), ctypes.pythonapi, ctypes.c_void_p
        api.PyCapsule_GetPointer.restype = pointer
        USED = b"used_dltensor_versioned"

        def taken():
            '''The deleter and its argument, for memory that a Python object owns.'''
            capsule = ctypes.py_object(lmmc.from_numpy(np.ones(9)).__dlpack__(max_version=(1, 0)))
            managed = api.PyCapsule_GetPointer(capsule, b"dltensor_versioned")
            api.PyCapsule_SetName(capsule, USED)
            return pointer.from_address(managed + 16), pointer(managed)

        class OnAThread:
            def __init__(self, waits):
                self.waits, self.taken, self.thread = waits, taken(), (pointer * 1)()
                self.create, self.write = libc.pthread_create, os.write
                self.join = libc.pthread_join
                self.join.argtypes = pointer, pointer

            def __del__(self):
                self.create(self.thread, None, *self.taken)
                if self.waits:
                    self.join(self.thread[0], None)
                    self.write(1, b"joined ")

        before = lmmc.memory_stats()["live_bytes"]
        OnAThread(True)
        assert lmmc.memory_stats()["live_bytes"] == before
        atexit.register([OnAThread(False) for _ in range(20)].clear)
        sys.during = OnAThread(True)
        getattr(libc, "__cxa_atexit")(*taken(), None)
    """
    assert fresh_python(code) == "joined joined"


def test_forked_children_draw_alike_only_after_a_chosen_seed(fresh_python):
    fresh_python("""
        import os, lmmc

        def count_of_streams():
            draw = lmmc.compile(lambda x: lmmc.rand_like(x))
            zeros = lmmc.zeros(4)
            draw(zeros)
            reader, writer = os.pipe()
            for _ in range(2):
                if os.fork() == 0:
                    os.write(writer, draw(zeros).numpy().tobytes())
                    os._exit(0)
                os.wait()
            return len({os.read(reader, 16), os.read(reader, 16), draw(zeros).numpy().tobytes()})

        assert count_of_streams() == 3
        state = lmmc.manual_seed(5).get_state()
        assert count_of_streams() == 1
        lmmc.seed()
        assert count_of_streams() == 3
        lmmc.set_rng_state(state)
        assert count_of_streams() == 1
    """)

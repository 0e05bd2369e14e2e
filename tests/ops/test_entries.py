"""What every op does alike, whichever way it is written."""

import copy
import inspect
import pickle
import subprocess
import sys

import pytest

import lmmc
from lmmc._ops._framework import catalog
from lmmc._ops._framework.entry import Entry

from public_names import MEMBERS
from samples import refused

ENTRIES = {name: member for name, member in MEMBERS if isinstance(member, Entry)}


def test_numpy_keywords_are_understood():
    x = lmmc.ones(2, 3)
    assert x.sum(axis=0, keepdims=True).tolist() == [[2, 2, 2]]
    assert lmmc.unsqueeze(x, axis=-1).shape == (2, 3, 1)
    with refused(TypeError, "sum: .*'axis'"):
        x.sum(dim=0, axis=1)
    with refused(TypeError, "exp: .*'axis'"):
        x.exp(axis=1)


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("sum: .*list", lambda: lmmc.sum([1.0])),
        ("sum: .*'colour'", lambda: lmmc.ones(1).sum(colour=1)),
        ("float: .*argument", lambda: lmmc.ones(1).float(1, 2, 3)),
        ("sum: expected a bool as keepdim, not int", lambda: lmmc.ones(2, 2).sum(0, 1)),
        ("topk: expected a bool as largest, not None", lambda: lmmc.ones(2).topk(1, largest=None)),
        ("save: .*missing", lambda: lmmc.save()),
        ("diagflat: expected a Tensor, not list", lambda: lmmc.diagflat([1.0])),
        ("diagflat: expected a Tensor as input, not int", lambda: lmmc.diagflat(input=1)),
    ],
)
def test_a_call_that_does_not_fit_is_refused_by_name(message, call):
    with refused(TypeError, message):
        call()


@pytest.mark.parametrize(
    ("kind", "message", "call"),
    [
        (ValueError, "^hstack: cat: ", lambda x: lmmc.hstack([x, x.T])),
        (TypeError, "^zeros: dtype: ", lambda x: lmmc.zeros(1, dtype="float32")),
        (IndexError, "^sum: axis", lambda x: x.sum(2)),
        (TypeError, "^max: .*out", lambda x: x.max(out=1)),
        (MemoryError, "^tensor_split: ", lambda x: x.tensor_split(2**62)),
    ],
)
def test_a_failure_starts_with_the_name_that_was_called(kind, message, call):
    with refused(kind, message):
        call(lmmc.ones(2, 3))


def test_a_tensor_is_an_axis_of_max_if_keepdim_follows():
    assert lmmc.ones(2, 3).max(lmmc.tensor(0), keepdim=True).values.shape == (1, 3)


def test_an_exception_from_the_callers_own_code_passes_unchanged():
    class Broken:
        def __index__(self):
            raise TypeError("mine")

    with pytest.raises(TypeError, match="^mine$") as caught:
        lmmc.ones(1).sum(Broken())
    assert not isinstance(caught.value, lmmc.Error)


def test_every_op_is_documented_and_pickles_by_name():
    for name, entry in ENTRIES.items():
        assert entry.__doc__, name
        assert inspect.signature(entry) is not None
        assert pickle.loads(pickle.dumps(entry)) is copy.deepcopy(entry) is entry


def test_a_method_binds_to_its_tensor():
    total = lmmc.ones(3).sum
    assert total().item() == 3
    assert list(inspect.signature(total).parameters)[0] == "dim"


def test_an_op_waits_until_its_whole_module_is_imported(tmp_path):
    (tmp_path / "slow.py").write_text("""if True:
        import time, __main__
        __main__.entry.bind(lambda: later)
        __main__.is_bound.set()
        time.sleep(0.2)
        later = 7
    """)
    program = """if True:
        import threading
        from lmmc._ops._framework.entry import Entry
        entry, is_bound = Entry("op", "lmmc", "slow"), threading.Event()
        threading.Thread(target=entry).start()
        is_bound.wait()
        assert entry() == 7
    """
    subprocess.run([sys.executable, "-c", program], check=True, cwd=tmp_path)


def test_threads_may_race_to_make_the_first_call():
    program = """if True:
        import lmmc, concurrent.futures as futures
        with futures.ThreadPoolExecutor(8) as pool:
            assert set(pool.map(repr, [lmmc.ones(1)] * 8)) == {"tensor([1.])"}
    """
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("name", lmmc.special.__all__)
def test_the_special_namespace_is_pytorchs(torch, name):
    def call(library):
        x = library.tensor([0.25, 0.75], dtype=library.float64)
        arguments = {"polygamma": (2, x), "multigammaln": (x, 1)}.get(name, (x,))
        arguments += (x,) * (name in ("gammainc", "gammaincc", "xlogy"))
        arguments += (0,) * name.endswith(("softmax", "sumexp"))
        return getattr(library.special, name)(*arguments).tolist()

    assert call(lmmc) == pytest.approx(call(torch), rel=1e-9)


def test_no_module_takes_a_functions_place_when_it_is_imported():
    assert not {name.split(".")[2] for name in catalog.IMPORTED_ON_USE} & set(lmmc._ops.__all__)

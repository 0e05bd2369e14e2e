"""Devices' names, the default device, and what happens where a GPU or its extra is missing."""

import pickle
import sys
import threading
from pathlib import Path
from unittest import mock

import pytest
from codegen.op_table import OPS
from codegen.ops import kernel_types
from toolchain import run

import lmmc
from lmmc._gpu import runners, source
from lmmc._gpu.drivers.cache import cached
from lmmc._tensor import dtypes

from samples import refused

WITHOUT_EXTRAS = "import sys; sys.modules.update(cuda=None, pyopencl=None); import lmmc\n"


@pytest.mark.parametrize("arguments", [["cuda"], ["cuda:3"], ["cuda", 1], [2], ["cpu", 0]])
def test_devices_are_named_as_in_pytorch(torch, arguments):
    ours = lmmc.device(*arguments)
    theirs = torch.device("cuda", 2) if arguments == [2] else torch.device(*arguments)
    assert (str(ours), repr(ours), ours.index) == (str(theirs), repr(theirs), theirs.index)
    assert pickle.loads(pickle.dumps(ours)) == ours


@pytest.mark.parametrize("name", ["cuda:", "cuda:-1", "cuda:01", "cuda:16", "cuda:0:0", "mps", -1])
def test_other_names_are_refused(name):
    with refused(NotImplementedError, "device"):
        lmmc.device(name)


@pytest.mark.parametrize("kind", ["cuda", "opencl"])
def test_a_missing_extra_is_named(kind):
    code = f"try: lmmc.ones(1).to({kind!r})\nexcept lmmc.Error as failure: print(failure)\n"
    code += "print(lmmc.cuda.is_available(), lmmc.accelerator.current_accelerator())"
    printed = run(sys.executable, "-c", WITHOUT_EXTRAS + code)
    assert printed.endswith(f"pip install 'lmmc[{kind}]'\nFalse None\n")


def test_nothing_of_the_gpus_is_imported_until_one_is_asked_for():
    code = """import sys, lmmc
lmmc.compile(lambda x: x.sin() @ x)(lmmc.randn(2, 2, requires_grad=True)).det().backward()
print(lmmc.device("cuda"), lmmc.ones(1).is_pinned(), "lmmc._gpu" in sys.modules)"""
    assert run(sys.executable, "-c", code) == "cuda False False\n"


def test_a_pickle_from_a_gpu_opens_where_there_is_none():
    path = Path(__file__).with_name("from_a_gpu.pickle")
    code = f"""import pickle, warnings
with warnings.catch_warnings(record=True) as caught:
    x = pickle.load(open({str(path)!r}, "rb"))
print(x, x.stride(), caught[0].message)"""
    printed = run(sys.executable, "-c", WITHOUT_EXTRAS + code).split()
    expected = "tensor([[0., 2.], [1., 3.]], requires_grad=True) (1, 2) a pickled tensor stays on"
    assert " ".join(printed).startswith(expected)


def test_the_default_device_applies_to_factories_alone():
    host = lmmc.ones(3, requires_grad=True)
    with lmmc.device("meta") as meta:
        made = lmmc.ones(2), lmmc.tensor([1]), lmmc.arange(3), lmmc.randn(2), lmmc.hann_window(4)
        assert {x.device for x in made} == {meta} == {lmmc.get_default_device()}
        kept = lmmc.ones_like(host), host.new_ones(2), host.quantile(0.5), lmmc.get_rng_state()
        named = lmmc.ones(1, device="cpu"), lmmc.tensor([1], None, "cpu")
        assert all(x.is_cpu for x in (*kept, *named, lmmc.ones(3, out=host.detach())))
        assert lmmc.autograd.grad(host.cumprod(0).sum(), host)[0].tolist() == [3, 2, 1]
        with lmmc.device("cpu"):
            assert lmmc.ones(1).is_cpu
        assert lmmc.ones(1).is_meta
    assert lmmc.ones(1).is_cpu


def test_each_thread_has_its_own_default_device():
    seen = []
    lmmc.set_default_device("meta")
    try:
        thread = threading.Thread(target=lambda: seen.append(lmmc.ones(1).device.type))
        thread.start()
        thread.join()
        seen.append(lmmc.ones(1).device.type)
    finally:
        lmmc.set_default_device(None)
    assert seen == ["cpu", "meta"] and lmmc.ones(1).is_cpu


def test_a_compiled_function_heeds_the_default_device():
    compiled = lmmc.compile(lambda x: lmmc.ones(2) * 2)
    assert compiled(lmmc.ones(1)).is_cpu
    x = lmmc.ones(1)
    with lmmc.device("meta"):
        assert compiled(x).is_meta


def test_what_needs_a_gpu_refuses_a_tensor_on_the_cpu():
    x = lmmc.ones(2)
    assert not (x.is_cuda or x.is_pinned() or hasattr(x, "__cuda_array_interface__"))
    with refused(ValueError, "cpu has no streams"):
        x.record_stream(None)
    with refused(ValueError, "cpu is not a CUDA device"):
        x.cuda("cpu")
    with refused(ValueError, "expected a GPU, not cpu"):
        x.pin_memory("cpu")


def test_every_primitive_has_a_function_or_a_runner_for_the_gpus():
    host_only = "kernel", "channel_norm", "channel_norm_backward"  # inference refuses a GPU
    for op in OPS:
        if op.family not in ("elementwise", "copy"):
            assert op.name in runners.RUNNERS or op.name in host_only
            continue
        for name in kernel_types(op):
            assert source.definition_of(f"{op.name}_{source.TYPES[dtypes.BY_NAME[name.lower()]]}")


def test_kernels_are_kept_on_disk(tmp_path, monkeypatch):
    compile = mock.Mock(return_value=b"code")
    monkeypatch.setenv("LMMC_CACHE_DIR", str(tmp_path))
    assert cached("a", compile) == cached("a", compile) == b"code" and compile.call_count == 1
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert cached("a", compile) == cached("b", compile) == b"code" and compile.call_count == 3
    monkeypatch.setenv("LMMC_CACHE_DIR", str(path))  # which is no folder
    assert cached("a", compile) == b"code"

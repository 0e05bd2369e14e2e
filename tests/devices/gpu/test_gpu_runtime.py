"""Moving tensors, the queue, memory, errors, and the doors."""

import copy
import gc
import io
import os
import pickle
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from toolchain import build_extension

import lmmc
import lmmc.nn.functional as F
from lmmc import accelerator, capi
from lmmc._gpu.gpu import gpu_of

from samples import ALL_DTYPES, random_shape, refused, sample, tensor_of, values_of


@pytest.mark.parametrize("dtype", ALL_DTYPES[::3])
def test_copies_between_any_layouts(gpu, dtype):
    rng = np.random.default_rng(0)
    for _ in range(30):
        values = sample(rng, random_shape(rng), dtype)
        with gpu:
            there = tensor_of(np.zeros_like(values), dtype, rng)
        there.copy_(tensor_of(values, dtype, rng))
        np.testing.assert_array_equal(values_of(there), values)
        host = tensor_of(np.zeros_like(values), dtype, rng).copy_(there)
        np.testing.assert_array_equal(values_of(host), values)


def test_the_host_may_change_its_data_as_soon_as_a_copy_returns(gpu):
    for host in lmmc.zeros(1 << 20), lmmc.zeros(1 << 20).pin_memory(gpu):
        copies = [host.fill_(i).to(gpu, non_blocking=True) for i in range(20)]
        assert all((x.cpu() == i).all() for i, x in enumerate(copies))


def test_every_way_to_read_values(gpu):
    x = lmmc.arange(6, device=gpu).view(2, 3)
    assert (x.item(1, 2), int(x[0, 1]), x.flat[4], [0, 1][x[0, 1]]) == (5, 1, 4, 1)
    assert list(x.flat) == x.view(-1).tolist() == list(range(6)) and 4 in x and x.equal(x)
    assert lmmc.tensor([x[0, 1], x[1, 1]]).tolist() == [1, 4]
    assert x.numpy(force=True).tolist() == x.clone().apply_(abs).tolist()
    assert repr(x[0].short()) == f"tensor([0, 1, 2], device='{gpu}', dtype=lmmc.int16)"
    assert f"{x[1, 1]:02}" == "04" and x.get_device() == gpu.index and not x.is_shared()


def test_a_gradient_crosses_devices(gpu):
    x, scale = lmmc.ones(3, requires_grad=True), lmmc.tensor(2.0, requires_grad=True)
    (x.to(gpu) * scale).square().cpu().sum().backward()
    assert x.grad.is_cpu and x.grad.tolist() == [8, 8, 8] and scale.grad.tolist() == 12


def test_a_leaf_takes_its_gradient_along_when_its_data_moves(gpu):
    x = lmmc.ones(3, requires_grad=True)
    x.sum().backward()
    x.data = x.data.to(gpu)
    (x * 2).sum().backward()
    assert x.grad.device == gpu
    lmmc.testing.assert_close(x.grad, lmmc.full((3,), 3.0), check_device=False)


def test_pickle_and_deepcopy_keep_the_device_and_files_do_not(gpu):
    x = lmmc.arange(6.0, device=gpu).view(2, 3).T.detach().requires_grad_()
    for twin in (copy.deepcopy(x), *(pickle.loads(pickle.dumps(x, n)) for n in (2, 5))):
        assert (twin.device, twin.stride(), twin.requires_grad) == (gpu, (1, 3), True)
        assert twin.tolist() == x.tolist()
    whole, part = copy.deepcopy([x.detach(), x.detach()[1]])
    assert whole.zero_().sum() == part.sum() == 0
    weights = lmmc.quantize(x.detach(), "int8")
    for format, saved in [("npy", x), ("npz", {"x": x}), ("safetensors", {"x": x, "w": weights})]:
        lmmc.save(saved, file := io.BytesIO(), format=format)
        loaded = lmmc.load(io.BytesIO(file.getvalue()))
        assert (loaded if format == "npy" else loaded["x"]).equal(x.cpu())
    assert loaded["w"].to(gpu).dequantize().equal(weights.dequantize())


@pytest.mark.parametrize(
    "draw",
    [
        lambda x: lmmc.randn(50, device=x.device),
        lambda x: lmmc.randperm(50, device=x.device),
        lambda x: lmmc.randint_like(x, 9),
        lambda x: lmmc.rand_like(x.half()),
        lambda x: lmmc.normal(x, x),
        lambda x: F.dropout(x, 0.3),
        lambda x: x.bernoulli(),
        lambda x: lmmc.poisson(x),
        lambda x: x.multinomial(5),
        lambda x: x.multinomial(9, True),
        lambda x: x[::2].exponential_(),
        lambda x: x.log_normal_(),
        lambda x: x.cauchy_(),
        lambda x: x.geometric_(0.2),
    ],
)
def test_a_seed_gives_the_same_numbers_on_each_device(gpu, draw):
    results = []
    for device in "cpu", gpu:
        lmmc.manual_seed(5)
        results.append(draw(lmmc.linspace(0, 1, 50, device=device)))
    assert results[1].device == gpu and results[1].cpu().equal(results[0])


def test_a_model_runs_on_the_device_and_only_queues_work(gpu):
    with gpu:
        images, labels = lmmc.randn(4, 3, 8, 8), lmmc.arange(4)
        shapes = (6, 3, 3, 3), (4, 6), (6,), (6, 6), (5, 6)
        weights = [lmmc.randn(shape, requires_grad=True) for shape in shapes]
    filters, table, gain, square, last = weights
    before = accelerator.counters(gpu)
    x = F.max_pool2d(F.conv2d(images, filters, padding=1).relu(), 2).flatten(2).mT
    x = F.layer_norm(x + F.embedding(labels, table)[:, None], [6], gain)
    x = F.dropout(F.gelu(F.scaled_dot_product_attention(x @ square, x, x, is_causal=True)), 0.1)
    loss = F.cross_entropy(F.linear(x.mean(1), last), labels)
    assert accelerator.counters(gpu)["waits"] == before["waits"]
    loss.backward()
    after = accelerator.counters(gpu)
    assert after["host_ops"] - before["host_ops"] == {"rand": 1}
    assert after["waits"] - before["waits"] == 5  # the loss, the norm, and three for attention
    assert all(weight.grad.device == gpu and weight.grad.abs().sum() > 0 for weight in weights)


def test_the_hosts_ops_are_counted(gpu):
    x, before = lmmc.eye(4, device=gpu), accelerator.counters(gpu)["host_ops"]
    assert lmmc.linalg.inv(x).device == lmmc.fft.rfft(x).device == gpu
    assert accelerator.counters(gpu)["host_ops"] - before == {"inv": 1, "fft.rfft": 1}


def test_an_eager_kernel_serves_any_sizes_and_numbers(gpu):
    (lmmc.ones(3, device=gpu) * 2).sum()
    before = accelerator.counters(gpu)["kernels"]
    assert (lmmc.ones(5, 700, device=gpu) * 0.5).sum() == 1750
    assert accelerator.counters(gpu)["kernels"] - before <= 1  # which is the comparison's


BAD_INDEX = "index 7 is out of bounds for an axis of size 4"
FAULTS = {
    "x[index]": (IndexError, f"index: {BAD_INDEX}"),
    "x[index] = 9": (IndexError, BAD_INDEX),
    "x[index] = index": (IndexError, BAD_INDEX),
    "x.gather(0, index)": (IndexError, f"gather: {BAD_INDEX}"),
    "x.gather(0, -index)": (IndexError, "gather: index -7 is out"),
    "x.scatter_add_(0, index, index)": (IndexError, f"scatter_add: {BAD_INDEX}"),
    "x.scatter_(0, index, x.flip(0))": (IndexError, f"scatter: {BAD_INDEX}"),
    "F.embedding(index, x[:, None])": (IndexError, f"embedding: {BAD_INDEX}"),
    "F.nll_loss(x.float().expand(2, 4), index)": (IndexError, "nll_loss: target 7 is out"),
    "x[:2] //= index": (ZeroDivisionError, "floor_divide: integer division by zero"),
    "x[1:] %= x[:-1]": (ZeroDivisionError, "remainder: integer division by zero"),
    "lmmc.compile(lambda x, i: x[i] + 1)(x, index)": (IndexError, BAD_INDEX),
}


@pytest.mark.parametrize("statement", FAULTS)
def test_a_fault_is_raised_at_the_next_wait_and_changes_nothing(gpu, statement):
    x, index, host = lmmc.arange(4, device=gpu), lmmc.tensor([0, 7], device=gpu), lmmc.ones(4)
    exec(statement, globals(), {"x": x, "index": index})
    with refused(*FAULTS[statement]):
        host.copy_(x)
    assert host.tolist() == [1] * 4 and (x + 1).tolist() == [1, 2, 3, 4]


def test_a_fault_reaches_its_own_thread_though_another_waits_first(gpu):
    x = lmmc.ones(4, device=gpu)
    spoiled = x[[9]]
    with ThreadPoolExecutor(1) as other:
        assert isinstance(other.submit(x.tolist).exception(), IndexError)
        assert other.submit(x.tolist).result() == [1] * 4
    with refused(IndexError, "index 9"):
        spoiled.tolist()


def test_no_fallback_swallows_a_fault(gpu):
    x, weight = lmmc.randn(2, 4, device=gpu), lmmc.ones(4, device=gpu, requires_grad=True)
    x[[9]]
    with refused(IndexError, "index 9"):
        lmmc.compile(lambda x: x * lmmc.ones(1, device=gpu).item())(x)
    loss = lmmc.compile(lambda x, weight: F.layer_norm(x * weight, [4]).sum())(x, weight)
    x[[8]]
    with refused(IndexError, "index 8"):
        loss.backward()


def test_a_number_that_is_a_zero_divisor_is_refused_at_once(gpu):
    with refused(ZeroDivisionError, "floor_divide"):
        lmmc.arange(3, device=gpu) // 0


def test_mixed_devices_are_refused(gpu):
    x, host = lmmc.ones(2, device=gpu), lmmc.ones(2)
    for op in "x + host", "x @ host", "lmmc.cat([x, host])", "lmmc.linalg.solve(x.diag(), host)":
        with refused(ValueError, f"not on {gpu} and cpu; move one with to"):
            eval(op, globals(), {"x": x, "host": host})
    with refused(ValueError, "one device"):
        host[x.long()]


@pytest.mark.parametrize(
    "read",
    [
        np.asarray,
        memoryview,
        lmmc.Tensor.numpy,
        lmmc.Tensor.share_memory_,
        np.sin,
    ],
)
def test_nothing_takes_its_memory_for_the_hosts(gpu, read):
    with refused(TypeError, rf"on {gpu}; copy it with cpu\(\)"):
        read(lmmc.ones(2, device=gpu))


def test_the_other_doors_refuse_it(gpu, tmp_path):
    x, source = lmmc.ones(2, device=gpu), tmp_path / "source" / "taker.pyx"
    assert capi.tensor_get(x, [0]) == (capi.Status.WRONG_TYPE, None)
    source.parent.mkdir()
    source.write_text(
        "from lmmc.capi cimport *\n"
        "def take(x):\n    cdef lmmc_tensor_t tensor\n    lmmc_from_object(x, &tensor)"
    )
    with refused(TypeError, f"from_object: .* on {gpu}"):
        build_extension(source, tmp_path).take(x)


def test_memory_is_counted_cached_and_given_back(gpu):
    gc.collect()
    accelerator.empty_cache()
    accelerator.reset_peak_memory_stats(gpu)
    start = accelerator.memory_allocated(gpu)
    assert accelerator.memory_reserved(gpu) == start
    x = lmmc.empty(1 << 20, device=gpu)
    address, view = x.data_ptr(), x[5:]
    del x
    assert accelerator.memory_allocated(gpu) == start + (4 << 20)
    del view
    assert accelerator.memory_allocated(gpu) == start
    assert lmmc.empty((1 << 20) - 9, device=gpu).data_ptr() == address
    assert accelerator.max_memory_allocated(gpu) == accelerator.memory_reserved(gpu)
    accelerator.empty_cache()
    assert accelerator.memory_stats(gpu)["reserved_bytes.all.current"] == start
    assert accelerator.max_memory_reserved(gpu) == start + (4 << 20)


def test_a_full_device_first_gives_up_its_cache_and_stays_usable(gpu, monkeypatch):
    x = lmmc.ones(3, device=gpu)
    with refused(MemoryError, f"{gpu} is full: .* drop some tensors"):
        x.expand(1 << 44, 3) + 1
    monkeypatch.setattr(gpu_of(x).driver, "total_memory", accelerator.memory_reserved(gpu) + 10**7)
    for size in range(100, 200, 10):
        assert lmmc.zeros(size, 10_000, device=gpu)[-1, -1] == 0
    with refused(MemoryError, "is full"):
        [lmmc.empty(10**6, device=gpu) for _ in range(3)]
    assert (x + 1).tolist() == [2] * 3


def test_growing_sizes_leave_a_bounded_cache(gpu):
    accelerator.empty_cache()
    accelerator.reset_peak_memory_stats(gpu)
    for size in range(1, 33):
        lmmc.empty(size << 19, device=gpu)
    assert accelerator.max_memory_reserved(gpu) <= 5 * accelerator.max_memory_allocated(gpu)


def test_a_drivers_limit_on_one_tensor_is_named(gpu, monkeypatch):
    monkeypatch.setattr(gpu_of(lmmc.empty(1, device=gpu)).driver, "largest_block", 4000)
    assert lmmc.ones(1000, device=gpu).sum() == 1000
    with refused(MemoryError, "allows 4000 bytes in one tensor"):
        lmmc.empty(1001, device=gpu)


def test_pinned_memory(gpu):
    x = lmmc.arange(6).view(2, 3).T
    pinned = x.pin_memory(gpu)
    assert pinned.is_pinned() and pinned[1:].is_pinned() and pinned.pin_memory() is pinned
    assert pinned.equal(x) and pinned.stride() == x.stride() and not pinned.clone().is_pinned()
    with refused(ValueError, "only the host's memory"):
        pinned.to(gpu).pin_memory()


def test_a_forked_child_is_told_what_to_do(gpu):
    x, (reader, writer) = lmmc.ones(3, device=gpu) + 1, os.pipe()
    with warnings.catch_warnings(action="ignore"):
        child = os.fork()
    if child == 0:
        try:
            for use in x.neg, x.tolist, lambda: lmmc.empty(1, device=gpu):
                with refused(ValueError, "before this process was forked.*'spawn'"):
                    use()
            del x, use
            os.write(writer, b"told" if lmmc.ones(2).sum() == 2 else b"")
        finally:
            os._exit(0)
    os.close(writer)
    assert os.read(reader, 9) == b"told" and os.waitpid(child, 0)[1] == 0 and x.sum() == 6
    os.close(reader)


def test_threads_share_a_device(gpu):
    results = {}

    def work(n):
        x = lmmc.zeros(300, dtype=lmmc.int64, device=gpu)
        for _ in range(100):
            x = x[lmmc.arange(300, device=gpu)] + n
        results[n] = x.sum().item()

    threads = [threading.Thread(target=work, args=[n]) for n in range(4)]
    for step in threading.Thread.start, threading.Thread.join:
        list(map(step, threads))
    assert results == {n: 30_000 * n for n in range(4)}


def test_an_interrupt_passes_through_the_engine(gpu, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    x = lmmc.ones(3, device=gpu)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(gpu_of(x).driver, "launch", interrupt)
        x.sum()
    assert x.sum() == 3


def test_the_accelerator_is_never_the_cpu(gpu):
    name = accelerator.get_device_name(gpu)
    if name.startswith(("pthread", "cpu", "Oclgrind")):  # PoCL has the first two
        assert accelerator.current_accelerator() != lmmc.device("opencl")
    else:
        assert accelerator.is_available() and accelerator.device_count() > 0

"""The small names that PyTorch's programs use."""

import multiprocessing
import pickle

import numpy as np
import pytest

import lmmc
from lmmc._ops._framework.catalog import IN_PLACE_FUNCTIONS

TYPES = {
    "BFloat16": "bfloat16", "Bool": "bool", "Byte": "uint8", "Char": "int8", "Double": "float64",
    "Float": "float32", "Half": "float16", "Int": "int32", "Long": "int64", "Short": "int16",
}  # fmt: skip


@pytest.mark.parametrize("name", TYPES)
def test_a_tensor_type_makes_tests_and_converts(name):
    cls, dtype = getattr(lmmc, f"{name}Tensor"), getattr(lmmc, TYPES[name])
    made = [cls(), cls(2, 3), cls([[1, 0]]), cls(np.ones(4)), lmmc.ones(5).type(cls)]
    assert [x.shape for x in made] == [(0,), (2, 3), (1, 2), (4,), (5,)]
    assert all(type(x) is lmmc.Tensor and x.dtype is dtype and isinstance(x, cls) for x in made)
    assert cls(made[1]).data_ptr() == made[1].data_ptr()
    for other in (lmmc.ones(1, dtype=lmmc.complex64), made[0].to("meta"), [1]):
        assert not isinstance(other, cls)
    assert not isinstance(made[0], getattr(lmmc.cuda, f"{name}Tensor"))
    assert pickle.loads(pickle.dumps(cls | None)) == cls | None


def test_a_tensor_type_refuses_another_dtype_or_device():
    with pytest.raises(TypeError, match="not a torch.FloatTensor"):
        lmmc.LongTensor(lmmc.ones(1))
    with pytest.raises(ValueError, match="on cpu, not meta"):
        lmmc.LongTensor(1, device="meta")


def test_the_default_tensor_type():
    try:
        lmmc.set_default_tensor_type(lmmc.DoubleTensor)
        assert lmmc.ones(1).dtype is lmmc.float64
    finally:
        lmmc.set_default_tensor_type("torch.FloatTensor")
    assert lmmc.ones(1).dtype is lmmc.float32


def test_the_class_gives_a_view_of_a_tensor_and_takes_a_device():
    integers, leaf = lmmc.arange(3), lmmc.ones(2, requires_grad=True)
    lmmc.Tensor(integers)[0] = 5
    lmmc.Tensor(leaf).sum().backward()
    assert (integers.tolist(), leaf.grad.tolist()) == ([5, 1, 2], [1, 1])
    assert lmmc.Tensor(2, device="meta").is_meta
    assert lmmc.compile(lambda x: lmmc.Tensor(x) + 1)(integers).tolist() == [6, 2, 3]


def test_a_variable_is_a_new_leaf_over_the_same_memory():
    x = lmmc.ones(2, requires_grad=True) * 2
    variable = lmmc.autograd.Variable(x, requires_grad=True)
    assert variable.is_leaf and variable.requires_grad and variable.data_ptr() == x.data_ptr()
    assert not lmmc.autograd.Variable(x).requires_grad
    assert isinstance(x, lmmc.autograd.Variable)


def test_in_place_functions():
    x = lmmc.tensor([-1.0, 4.0])
    assert lmmc.sqrt_(lmmc.relu_(x)) is x and x.tolist() == [0, 2]


def test_layers_that_are_top_level_too():
    for name in "celu celu_ group_norm layer_norm rms_norm selu selu_ threshold threshold_".split():
        assert getattr(lmmc, name) is getattr(lmmc.nn.functional, name)


def test_the_in_place_functions_are_pytorchs(torch):
    assert [name for name in IN_PLACE_FUNCTIONS if not hasattr(torch, name)] == []


def test_factories_take_a_layout_and_a_wish_for_pinning():
    x = lmmc.scalar_tensor(2, layout=lmmc.strided, pin_memory=False)
    assert (x.dtype, x.shape, x.item()) == (lmmc.float32, (), 2)
    assert (x.layout, x.is_sparse, x.is_nested) == (lmmc.strided, False, False)
    for make in (lmmc.ones, lmmc.rand, lmmc.arange, lmmc.eye, x.new_zeros):
        y = make(2, dtype=lmmc.float64, layout=x.layout, pin_memory=True, requires_grad=True)
        assert len(y) == 2 and y.is_leaf and y.requires_grad
    with pytest.raises(ValueError, match="only layout"):
        lmmc.ones(2, layout="sparse")
    with pytest.raises(TypeError, match="pin_memory"):
        x.add(x, pin_memory=True)


def test_a_factory_pins_if_there_is_a_gpu(gpu):
    assert lmmc.ones(2, pin_memory=True).is_pinned()


def test_settings_are_kept_and_a_compiled_function_sees_them():
    def settings():
        return (
            lmmc.get_float32_matmul_precision(),
            lmmc.are_deterministic_algorithms_enabled(),
            lmmc.is_deterministic_algorithms_warn_only_enabled(),
        )

    compiled = lmmc.compile(settings)
    for precision, mode in (("high", True), ("highest", False)):
        lmmc.set_float32_matmul_precision(precision)
        lmmc.use_deterministic_algorithms(mode, warn_only=mode)
        assert settings() == compiled() == (precision, mode, mode)
    with pytest.raises(ValueError, match="highest"):
        lmmc.set_float32_matmul_precision("low")


def test_no_other_library_is_claimed():
    backends = lmmc.backends
    absent = [backends.cudnn, backends.mkl, backends.mkldnn, backends.mps, backends.openmp]
    assert not any(module.is_available() for module in [*absent, lmmc.distributed])
    with backends.cudnn.flags(benchmark=True):
        assert (backends.cudnn.enabled, backends.cudnn.benchmark) == (False, True)
    assert (backends.cudnn.enabled, backends.cudnn.benchmark) == (True, False)
    assert lmmc.multiprocessing.Process is multiprocessing.Process


def test_torchscripts_decorators_change_nothing():
    jit = lmmc.jit
    for decorator in (jit.script, jit.unused, jit.export, jit.ignore, jit.ignore(drop=True)):
        assert decorator(abs) is abs
    assert not jit.is_tracing() and not jit.is_scripting()


def test_code_can_tell_that_it_is_traced_and_can_refuse():
    def probe(x):
        return x + lmmc.compiler.is_compiling()

    hidden, x = lmmc.compiler.disable(probe), lmmc.zeros(())
    hinted = lmmc.compile(mode="max-autotune", backend="inductor", dynamic=True, options={})
    assert (probe(x), hinted(probe)(x), hinted(hidden)(x)) == (0, 1, 0)
    assert hinted(lambda x: hidden(x) * 2)(x) == 0
    assert lmmc.compile(probe, disable=True) is probe
    with pytest.raises(ValueError, match="fullgraph is set.*compiler.disable"):
        lmmc.compile(fullgraph=True)(lambda x: hidden(x))(x)
    with pytest.raises(TypeError, match="no other compiler"):
        lmmc.compile(probe, backend=print)


def test_a_fork_of_the_generator_is_undone():
    lmmc.random.manual_seed(0)
    with lmmc.random.fork_rng():
        first = lmmc.rand(3)
    with lmmc.random.fork_rng(enabled=False):
        assert lmmc.rand(3).equal(first)
    assert not lmmc.rand(3).equal(first)


def test_what_programs_ask_before_they_take_another_path():
    x = lmmc.ones(1)
    assert not (x.is_xpu or x.is_mps or lmmc.onnx.is_in_onnx_export())
    with pytest.raises(lmmc._C._LinAlgError):
        lmmc.linalg.solve(lmmc.zeros(1, 1), x)


def test_the_choice_of_an_attention_kernel_is_a_hint():
    from lmmc.nn.attention import SDPBackend, sdpa_kernel

    def attend():
        x = lmmc.arange(8.0).view(1, 2, 4).sin()
        return lmmc.nn.functional.scaled_dot_product_attention(x, x, x)

    expected = attend()
    with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.MATH], set_priority=True):
        assert attend().equal(expected)
    assert sdpa_kernel(SDPBackend.MATH)(attend)().equal(expected)
    with pytest.raises(TypeError, match="sdpa_kernel: .*SDPBackend"):
        sdpa_kernel("math")


def test_data_parallel_calls_its_module_on_that_modules_device():
    layer, x = lmmc.nn.Linear(2, 3), lmmc.ones(4, 2)
    wrapped = lmmc.nn.DataParallel(layer, [0, 1])
    assert list(wrapped.state_dict()) == ["module.weight", "module.bias"]
    assert wrapped(x).equal(layer(x))
    assert lmmc.nn.parallel.data_parallel(layer, x, range(2)).equal(layer(x))
    assert wrapped.to("meta")(x).is_meta and wrapped(input=x).is_meta


def test_a_functions_context_can_be_read_through_grad_fn():
    class Keeps(lmmc.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            ctx.note = "kept"
            return x.clone()

    x = lmmc.ones(1, requires_grad=True)
    node = Keeps.apply(x).grad_fn
    assert node.note == "kept" and node.saved_tensors[0] is x and not hasattr(node, "absent")

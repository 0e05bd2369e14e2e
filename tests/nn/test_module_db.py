"""Replays the samples that PyTorch's wheel carries for its modules, from the same weights."""

import inspect
import random
import warnings

import pytest
from twins import assert_same_run, in_lmmc, twin_of

import lmmc

pytestmark = pytest.mark.peers
SAMPLES = 4  # of each module in each mode, without --exhaustive
ABSENT = {
    "Container",  # deprecated, as is the next
    "NLLLoss2d",
    "CrossMapLRN2d",  # undocumented
    "LinearCrossEntropyOptions",
    "RNNCellBase",
    "SyncBatchNorm",
}
LAYERS = sorted(set(lmmc.nn.modules.__all__) - {"Module"})


@pytest.fixture(scope="module")
def module_db(torch):
    with warnings.catch_warnings(action="ignore"):
        from torch.testing._internal.common_modules import module_db
    return {info.module_cls.__name__: info for info in module_db}


def test_only_the_listed_modules_are_absent(torch, module_db):
    assert set(torch.nn.modules.__all__) ^ set(lmmc.nn.modules.__all__) == ABSENT
    assert len(module_db) == 114 and not ABSENT & set(module_db)


def arguments_of(function):
    found = inspect.signature(function).parameters.values()
    return [
        (each.name, each.kind, getattr(each.default, "__name__", each.default)) for each in found
    ]


def test_signatures_are_pytorchs(torch):
    for name in LAYERS:
        for method in "__init__", "forward":
            ours, theirs = (
                arguments_of(getattr(getattr(xp.nn, name), method))[1:] for xp in (lmmc, torch)
            )
            theirs = [each for each in theirs if each[0] not in ("min_value", "max_value")]
            if not any(kind is inspect.Parameter.VAR_POSITIONAL for _, kind, _ in ours + theirs):
                assert ours == theirs, (name, method)


def samples_of(torch, info, training):
    with warnings.catch_warnings(action="ignore"):
        torch.manual_seed(0)
        samples = info.module_inputs_func(info, "cpu", torch.float64, True, training)
    return [each for each in samples if not each.constructor_input.kwargs.get("options")]


def replay(torch, info, sample, training):
    made, call = sample.constructor_input, sample.forward_input
    if info.name.startswith("nn.LPPool"):  # a fractional power of a negative number is NaN
        call.args = (call.args[0].detach().abs().requires_grad_(),)
    if sample.desc.endswith("no_batch_dim") and "_random_samples" in made.kwargs:
        made.kwargs["_random_samples"] = made.kwargs["_random_samples"][:1]  # the rest are unused
    with warnings.catch_warnings(action="ignore"):
        theirs = info.module_cls(*made.args, **made.kwargs)
    args, kwargs = in_lmmc(torch, (made.args, made.kwargs))
    ours = getattr(lmmc.nn, info.module_cls.__name__)(*args, **kwargs)
    assert repr(ours) == repr(theirs)
    if hasattr(theirs, "initialize_parameters"):
        theirs.double()(*call.args, **call.kwargs)
    twin_of(torch, theirs.double().train(training), ours)
    for module in *ours.modules(), *theirs.modules():  # the two draw different numbers
        if type(module).__name__ == "Dropout":
            module.p = 0.0
        if isinstance(getattr(module, "dropout", None), float):
            module.dropout = 0.0
        if info.name == "nn.CTCLoss":  # PyTorch's gradient is right only through a log_softmax
            module.register_forward_pre_hook(lambda _, x: (x[0].log_softmax(-1), *x[1:]))
    assert_same_run(torch, ours, theirs, *call.args, **call.kwargs)


@pytest.mark.parametrize("name", LAYERS)
def test_module_db(torch, module_db, name, request):
    if (info := module_db.get(name)) is None:
        pytest.skip("PyTorch has no samples for it")
    for training in (True, False)[: 1 + info.train_and_eval_differ]:
        samples = samples_of(torch, info, training)
        if not request.config.getoption("--exhaustive"):
            samples = random.Random(name).sample(samples, min(SAMPLES, len(samples)))
        assert samples
        for sample in samples:
            try:
                replay(torch, info, sample, training)
            except Exception as failure:
                failure.add_note(f"{sample.desc}, training={training}")
                raise


def test_layers_are_where_programs_and_pickles_look_for_them(torch):
    for name in LAYERS:
        theirs = getattr(torch.nn, name).__module__
        assert getattr(lmmc.nn, name).__module__ == theirs.replace("torch", "lmmc")

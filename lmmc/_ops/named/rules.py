"""For each op that takes named tensors, the rule that gives its result's names.

A rule runs before its op, so that a refused write changes nothing. It may give too few names:
the result's leading axes then have none. It gives None to leave the result as it is.
"""

from __future__ import annotations

from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.checks import as_axes, as_axis, as_ints
from lmmc._ops._framework.registry import FUNCTIONS, METHODS
from lmmc._ops.elementwise.listing import ELEMENTWISE
from lmmc._ops.named import axes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeVar

    from lmmc._ops.named.axes import Names

    Rule = TypeVar("Rule", bound=Callable[["Call"], Names | None])

# The parameters for which a name can stand.
DIMS = set("axis0 axis1 destination dim dim0 dim1 dims end_dim source start_dim".split())
SPELLINGS = {"axis": "dim", "keepdims": "keepdim"}  # NumPy's
RULES: dict[Any, Callable[[Call], Names | None]] = {}
PLAIN_FORMS: dict[Any, Any] = {}  # by in-place form


def names_of(value: object) -> Names:
    return value.names if isinstance(value, Tensor) else (None,) * getattr(value, "ndim", 0)


def tensors_in(*values: Any) -> list[Tensor]:
    groups = (value if isinstance(value, tuple | list) else [value] for value in values)
    return [item for group in groups for item in group if isinstance(item, Tensor)]


class Call:
    """An op's arguments, by parameter, with a number in place of each name of an axis."""

    def __init__(self, func: Any, arguments: Any, options: dict[str, Any]) -> None:
        self.func, self.op, self.arguments = func, func.__name__, list(arguments)
        self.options = {SPELLINGS.get(key, key): value for key, value in options.items()}
        if len(self.options) < len(options):
            raise error(Status.WRONG_TYPE, f"{self.op}: an argument is given under two names")
        target = getattr(PLAIN_FORMS.get(func, func), "__wrapped__", None)
        code = getattr(target, "__code__", None)
        self.parameters = code.co_varnames[: code.co_argcount] if code else ("input", "index")
        first = self.get(self.parameters[0])
        if isinstance(first, tuple | list):
            self.names = axes.unified(self.op, map(names_of, first))
        else:
            self.names = names_of(first)
        for place, value in enumerate(self.arguments):  # any more continue the last parameter
            if self.parameters[min(place, len(self.parameters) - 1)] in DIMS:
                self.arguments[place] = self.resolved(value, place)
        for key in DIMS & set(self.options):
            self.options[key] = self.resolved(self.options[key], 0)

    def resolved(self, value: Any, place: int) -> Any:
        if self.op == "flatten" and (place > 2 or (place == 2 and self.lists_axes())):
            return value  # the name of the new axis
        if isinstance(value, tuple | list):
            return [self.axis(item) for item in value]
        return self.axis(value)

    def lists_axes(self) -> bool:
        return isinstance(self.arguments[1], tuple | list)

    def axis(self, dim: Any) -> Any:
        return axes.axis_named(self.op, dim, self.names) if isinstance(dim, str) else dim

    def get(self, parameter: str, default: Any = None) -> Any:
        given = dict(zip(self.parameters, self.arguments, strict=False)) | self.options
        return given.get(parameter, default)

    def nth(self, place: int, default: Any = None) -> Any:
        return self.get(self.parameters[place], default)

    def dims(self, parameter: str = "dim") -> Any:
        """As in `permute(1, 0)` and `permute((1, 0))` alike."""
        is_spread = len(self.arguments) > len(self.parameters)
        return self.arguments[len(self.parameters) - 1 :] if is_spread else self.get(parameter)

    def targets(self) -> list[Tensor]:
        """What the op writes to."""
        is_in_place = self.op.endswith("_") and not self.op.endswith("__")
        return tensors_in(self.nth(0) if is_in_place else self.options.get("out"))

    def without(self, dims: Any) -> Names:
        gone = as_axes(self.op, dims, len(self.names))
        return tuple(name for axis, name in enumerate(self.names) if axis not in gone)


def ops_named(words: str) -> Iterator[Any]:
    tables = FUNCTIONS["lmmc"], FUNCTIONS["lmmc.nn.functional"], vars(Tensor)
    for word in words.split():
        for op in (table[word] for table in tables if word in table):
            yield op.fget if isinstance(op, property) else op


def rule(words: str, in_place: bool = False) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        for word in words.split():
            assert any(ops_named(f"{word} {word}_")), f"no op is named {word}"
            RULES.update(dict.fromkeys(ops_named(word), function))
            for op in ops_named(f"{word}_") if in_place else ():
                RULES[op], PLAIN_FORMS[op] = function, METHODS.get(word, op)
        return function

    return register


# These take the tensor itself, since a view would not do, or deal with names themselves.
AS_GIVEN = set(
    ops_named(
        """__copy__ __deepcopy__ __format__ __repr__ __sizeof__ align_as align_to backward detach_
        has_names is_inference refine_names register_hook register_post_accumulate_grad_hook rename
        rename_ requires_grad_ retain_grad share_memory_"""
    )
)


@rule(
    """__array__ __array_function__ __bool__ __complex__ __contains__ __dlpack__ __dlpack_device__
    __float__ __index__ __int__ data_ptr dim element_size get_device is_complex is_conj
    is_contiguous is_floating_point is_nonzero is_pinned is_same_size is_set_to is_shared is_signed
    item nelement new_empty new_full new_ones new_tensor new_zeros numel numpy record_stream
    result_type size storage storage_offset stride tolist untyped_storage"""
)
def gives_no_names(call: Call) -> None:
    return None


@rule("allclose equal")
def compares(call: Call) -> None:
    unifies(call)


@rule(
    f"""{ELEMENTWISE} bernoulli expand_as layer_norm poisson rms_norm""",
    in_place=True,
)
def unifies(call: Call) -> Names:
    options = (value for key, value in call.options.items() if key != "out")
    return axes.unified(call.op, map(names_of, tensors_in(*call.arguments, *options)))


@rule("where", in_place=True)
def chooses(call: Call) -> Names | None:
    given = [value for value in (*call.arguments, *call.options.values()) if value is not None]
    return unifies(call) if len(given) > 1 else None  # `where(condition)` gives indices


@rule(
    """__reversed__ argsort bfloat16 bool broadcast_to byte cat cauchy cdouble cfloat char chunk
    clone contiguous cpu cuda cummax cummin cumprod cumsum dequantize detach double dropout expand
    exponential fill flip float geometric half index_fill index_select int log_normal log_softmax
    logcumsumexp long narrow normalize pad pin_memory random repeat roll short softmax softmin sort
    split split_with_sizes tensor_split tile to topk tril triu type type_as uniform zero""",
    in_place=True,
)
def keeps(call: Call) -> Names:
    return call.names


@rule("gather index_add index_copy scatter scatter_add scatter_reduce", in_place=True)
def pairs_other_axes(call: Call) -> Names:
    """An index or a source lines up with the input, except along `dim`."""
    axis = as_axis(call.op, call.get("dim"), len(call.names))
    operands = map(names_of, tensors_in(*map(call.get, ("index", "src", "source"))))
    alike = (names for names in operands if len(names) == len(call.names))
    axes.unified(call.op, [call.names, *((*x[:axis], None, *x[axis + 1 :]) for x in alike if x)])
    return call.names


@rule("empty_like full_like ones_like rand_like randint_like randn_like zeros_like")
def makes_alike(call: Call) -> Names | None:
    """The factory itself gives the names, so that its result is a leaf."""
    call.options.setdefault("names", call.names)
    return None


@rule(
    """all amax amin aminmax any argmax argmin count_nonzero kthvalue logsumexp max mean median min
    mode nanmean nanmedian nanquantile nansum norm prod quantile std std_mean sum var var_mean"""
)
def reduces(call: Call) -> Names:
    dims = call.get("dim", -1 if call.op in ("kthvalue", "mode") else None)
    if call.op in ("max", "min") and (isinstance(dims, Tensor) or "other" in call.options):
        return unifies(call)
    if call.op in ("all", "any") and dims is not None and not as_ints(call.op, dims):
        return call.names  # these two then reduce nothing
    is_whole = dims is None or isinstance(dims, bool) or (isinstance(dims, list) and not dims)
    if str(call.get("keepdim")) == "True":  # NumPy's too; the op refuses all but bools
        return () if is_whole and call.op.endswith("median") else call.names
    return () if is_whole else call.without(dims)  # `var(True)` gives `unbiased` there


@rule("select unbind __iter__")
def removes_one(call: Call) -> Names:
    return call.without(call.get("dim", 0))


@rule("squeeze")
def squeezes(call: Call) -> Names:
    dims, shape = call.dims(), getattr(call.nth(0), "shape", ())
    chosen = range(len(shape)) if dims is None else as_axes(call.op, dims, len(shape))
    return call.without([axis for axis in chosen if shape[axis : axis + 1] == (1,)])


@rule("stack unsqueeze")
def inserts(call: Call) -> Names:
    axis = as_axis(call.op, call.get("dim", 0), len(call.names) + 1)
    return (*call.names[:axis], None, *call.names[axis:])


@rule("swapaxes transpose")
def swaps(call: Call) -> Names:
    names = list(call.names)
    first, second = (as_axis(call.op, call.nth(place), len(names)) for place in (1, 2))
    names[first], names[second] = names[second], names[first]
    return tuple(names)


@rule("H T t")
def reverses(call: Call) -> Names:
    return call.names[::-1]


@rule("adjoint mH mT")
def swaps_last_two(call: Call) -> Names:
    return call.names[:-2] + call.names[-2:][::-1]


@rule("permute")
def permutes(call: Call) -> Names:
    return tuple(call.names[axis] for axis in as_axes(call.op, call.dims("dims"), len(call.names)))


@rule("movedim")
def moves(call: Call) -> Names:
    sources, places = (as_axes(call.op, call.nth(place), len(call.names)) for place in (1, 2))
    names = list(call.without(sources))
    for place, source in sorted(zip(places, sources, strict=False)):
        names.insert(place, call.names[source])
    return tuple(names)


@rule("flatten")
def flattens(call: Call) -> Names:
    """Also `flatten(dims, out_dim)` and `flatten(start_dim, end_dim, out_dim)`."""
    ndim, dims = len(call.names), call.options.pop("dims", call.get("start_dim", 0))
    is_list = isinstance(dims, list)
    extra = call.arguments[2 if is_list else 3 :]
    extra += [call.options.pop("out_dim")] if "out_dim" in call.options else []
    if len(extra) > 1:
        raise error(Status.WRONG_TYPE, "flatten: it takes one name, as out_dim")
    if is_list:
        merged = as_axes(call.op, dims, ndim)
        if not merged or merged != tuple(range(merged[0], merged[-1] + 1)):
            raise invalid(f"flatten: the axes must be adjacent and in order, in {call.names}")
        start, end = merged[0], merged[-1]
    else:
        start, end = (as_axis(call.op, dim, ndim) for dim in (dims, call.get("end_dim", -1)))
    input = call.nth(0)
    for parameter in call.parameters:
        call.options.pop(parameter, None)
    call.arguments = [input, start, end]
    name = axes.valid(call.op, extra or [call.names[start] if start == end else None])
    return call.names[:start] + name + call.names[end + 1 :]


@rule("unflatten")
def unflattens(call: Call) -> Names:
    """Each size may be a pair of a name and a size."""
    axis, sizes = as_axis(call.op, call.get("dim"), len(call.names)), call.get("sizes")
    items = sizes if isinstance(sizes, tuple | list) else ()
    if not (items and all(isinstance(item, tuple | list) and len(item) == 2 for item in items)):
        new: Names = (None,) * len(as_ints(call.op, sizes))
    else:
        new, numbers = axes.valid(call.op, [pair[0] for pair in sizes]), [pair[1] for pair in sizes]
        if "sizes" in call.options:
            call.options["sizes"] = numbers
        else:
            call.arguments[2] = numbers
    return call.names[:axis] + new + call.names[axis + 1 :]


@rule("__getitem__")
def indexes(call: Call) -> Names:
    index = call.get("index")
    items = index if isinstance(index, tuple) else (index,)
    taken = sum(item is not None and item is not ... for item in items)
    names: list[str | None] = []
    rest = list(call.names)
    for item in items:
        if item is None:
            names.append(None)
        elif item is ...:
            names += [rest.pop(0) for _ in range(min(len(call.names) - taken, len(rest)))]
        elif isinstance(item, slice):
            names += rest[:1]
            del rest[:1]
        elif hasattr(item, "__index__") and not names_of(item) and not is_mask(item):
            del rest[:1]
        else:
            reason = "only ints, slices, None and ... have a rule for names"
            raise error(Status.NOT_IMPLEMENTED, f"index: {reason}; drop them with rename(None)")
    return (*names, *rest)


def is_mask(item: object) -> bool:
    return isinstance(item, bool) or str(getattr(item, "dtype", "")).endswith(("bool", "uint8"))


@rule("__setitem__")
def assigns(call: Call) -> None:
    axes.unified("index", [indexes(call), names_of(call.arguments[2])])


@rule("masked_select")
def selects(call: Call) -> None:
    input, mask = call.nth(0), call.get("mask")
    if isinstance(mask, Tensor) and mask.ndim and all(mask.names) and any(call.names):
        call.options.pop("mask", None)
        call.options.pop("input", None)
        call.arguments[:2] = input, mask.align_as(input)
    unifies(call)


def product(op: str, left: Names, right: Names) -> Names:
    """As in PyTorch, the two axes that are summed over need not have one name."""
    rows, columns = left[-2:-1], right[-1:] if len(right) > 1 else ()
    names = axes.unified(op, [left[:-2], right[:-2]]) + rows + columns
    if any(name and names.count(name) > 1 for name in names):
        raise mismatch(f"{op}: the product of {left} and {right} would have the names {names}")
    return names


@rule("bmm dot matmul mm mv vdot")
def multiplies(call: Call) -> Names:
    return product(call.op, call.names, names_of(call.nth(1)))


@rule("addmm addmv baddbmm", in_place=True)
def adds_product(call: Call) -> Names:
    names = product(call.op, names_of(call.nth(1)), names_of(call.nth(2)))
    return axes.unified(call.op, [call.names, names])


@rule("outer")
def pairs(call: Call) -> Names:
    return call.names + names_of(call.nth(1))


@rule("linear")
def projects(call: Call) -> Names:
    names = product(call.op, call.names, names_of(call.get("weight"))[::-1])
    return axes.unified(call.op, [names, names_of(call.get("bias"))])

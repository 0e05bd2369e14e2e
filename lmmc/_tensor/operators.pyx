"""Python's operators, and the ops in which a Python number needs special care."""
from libc.float cimport DBL_MAX, FLT_MAX

from lmmc._core.ops.facts cimport OPS, RULE_COMPARE
from lmmc._core.tensor.dtypes cimport (
    KIND_BOOL, KIND_FLOAT, KIND_INTEGER, Scalar, greatest_integer, is_signed, kind_of,
)
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport binary, ternary, unary
from lmmc._tensor.dispatch.overriding cimport first_answer, overridden, overriders
from lmmc._tensor.numbers cimport (
    builtin_number, default_dtype, is_ndarray, is_number, is_numpy_scalar, read_number,
    write_number,
)
from lmmc._tensor.tensor cimport Tensor

import sys

from lmmc._errors import invalid, own_arithmetic


cdef object INFINITY = float("inf")
cdef object NAN = float("nan")
cdef dict SPECIAL_NAMES = {
    LMMC_OP_ADD: "add", LMMC_OP_SUB: "sub", LMMC_OP_MUL: "mul", LMMC_OP_DIV: "truediv",
    LMMC_OP_FLOOR_DIVIDE: "floordiv", LMMC_OP_REMAINDER: "mod", LMMC_OP_POW: "pow",
    LMMC_OP_MATMUL: "matmul", LMMC_OP_BITWISE_AND: "and", LMMC_OP_BITWISE_OR: "or",
    LMMC_OP_BITWISE_XOR: "xor", LMMC_OP_BITWISE_LEFT_SHIFT: "lshift",
    LMMC_OP_BITWISE_RIGHT_SHIFT: "rshift", LMMC_OP_EQ: "eq", LMMC_OP_NE: "ne", LMMC_OP_LT: "lt",
    LMMC_OP_LE: "le", LMMC_OP_GT: "gt", LMMC_OP_GE: "ge"}


cdef object nearest_element(lmmc_dtype_t dtype, number):
    """The dtype's value that equals the number, or else one of the two on either side of it."""
    cdef Scalar element
    if kind_of(dtype) == KIND_FLOAT:
        if isinstance(number, int) and abs(number) > DBL_MAX:
            number = INFINITY if number > 0 else -INFINITY
        write_number("compare", &element, dtype, number)
        return read_number(&element, dtype)
    cdef object highest = greatest_integer(dtype)
    return int(min(max(number, -highest - 1 if is_signed(dtype) else 0), highest))


cdef bint overflowed(lmmc_dtype_t dtype, number, nearest) except -1:
    if dtype == LMMC_FLOAT8_E4M3FN:  # it saturates, from half a step past its greatest value
        return abs(number) > 464
    return abs(nearest) == INFINITY


cdef inline bint is_held_by_singles(number) except -1:
    """Whether float32 holds the int, or has a finite value nearest to the float."""
    if type(number) is float:
        return -FLT_MAX <= <double>number <= FLT_MAX
    return type(number) is int and -0x1000000 <= number <= 0x1000000


cdef Tensor compare_with_number(lmmc_op_t op, Tensor tensor, number, Tensor out):
    """Compares with a neighbour that the dtype can hold, under an op that answers the same."""
    cdef bint is_float = kind_of(tensor.descriptor.dtype) == KIND_FLOAT
    if is_held_by_singles(number) and tensor.descriptor.dtype in (LMMC_FLOAT32, LMMC_FLOAT64):
        return binary(op, tensor, number, out)
    if number != number:
        nearest = None
    else:
        nearest = nearest_element(tensor.descriptor.dtype, number)
        # A float means the dtype's own nearest, so that tensor(0.1) == 0.1, unless that overflows.
        if nearest == number or (is_float and isinstance(number, float)
                                 and not overflowed(tensor.descriptor.dtype, number, nearest)):
            return binary(op, tensor, nearest, out)
    if nearest is None or op == LMMC_OP_EQ or op == LMMC_OP_NE:
        if is_float:
            return binary(op, tensor, NAN, out)
        return binary(LMMC_OP_LE if op == LMMC_OP_NE else LMMC_OP_LT, tensor, tensor, out)
    if op == LMMC_OP_LT or op == LMMC_OP_LE:
        return binary(LMMC_OP_LE if nearest < number else LMMC_OP_LT, tensor, nearest, out)
    return binary(LMMC_OP_GT if nearest < number else LMMC_OP_GE, tensor, nearest, out)


cdef lmmc_op_t mirrored(lmmc_op_t op) noexcept:
    if op == LMMC_OP_LT or op == LMMC_OP_GT:
        return LMMC_OP_GT if op == LMMC_OP_LT else LMMC_OP_LT
    if op == LMMC_OP_LE or op == LMMC_OP_GE:
        return LMMC_OP_GE if op == LMMC_OP_LE else LMMC_OP_LE
    return op


cdef Tensor compare(lmmc_op_t op, a, b, Tensor out):
    if not isinstance(a, Tensor) and isinstance(b, Tensor):
        return compare(mirrored(op), b, a, out)
    if isinstance(a, Tensor) and not isinstance(b, Tensor):
        if not isinstance(b, (int, float)) and is_numpy_scalar(b):
            b = builtin_number("compare", b)
        if (isinstance(b, (int, float)) and not isinstance(b, bool)
                and KIND_BOOL <= kind_of((<Tensor>a).descriptor.dtype) <= KIND_FLOAT):
            return compare_with_number(op, a, float(b) if isinstance(b, float) else b, out)
    return binary(op, a, b, out)


cdef Tensor power(base, exponent, Tensor out):
    """As in PyTorch, the commonest exponents have forms far cheaper than the general one."""
    if isinstance(base, Tensor) and not isinstance(exponent, Tensor) and is_number(exponent):
        kind = kind_of((<Tensor>base).descriptor.dtype)
        is_int = default_dtype(exponent) == LMMC_INT64
        if kind <= KIND_INTEGER and is_int and exponent < 0:
            raise invalid(f"pow: an integer tensor has no negative power, such as {exponent}")
        if (kind >= KIND_FLOAT or is_int and kind == KIND_INTEGER) and (
                kind_of(default_dtype(exponent)) <= KIND_FLOAT):
            if exponent == 2:
                return unary(LMMC_OP_SQUARE, base, out)
            if exponent == 3:
                return unary(LMMC_OP_CUBE, base, out)
            if exponent == 0.5:
                return unary(LMMC_OP_SQRT, base, out)
            if exponent == -1:
                return unary(LMMC_OP_RECIPROCAL, base, out)
            if exponent == 0:
                return ternary(LMMC_OP_WHERE, True, 1, base, out)  # ones, of the base's shape
            if exponent == 1 and kind <= KIND_FLOAT:
                return binary(LMMC_OP_MUL, base, 1, out)
            if exponent == -2 and kind == KIND_FLOAT:
                return unary(LMMC_OP_INVERSE_SQUARE, base, out)
            if exponent == -0.5 and kind == KIND_FLOAT:
                return unary(LMMC_OP_INVERSE_ROOT, base, out)
    return binary(LMMC_OP_POW, base, exponent, out)


cdef bint is_array_operand(lmmc_op_t op, value) except -1:
    """It refuses a subclass that redefines the operator, as numpy.matrix does `*`."""
    if not is_ndarray(value):
        return False
    kind, ndarray = type(value), sys.modules["numpy"].ndarray
    if kind is not ndarray and not hasattr(kind, "filled"):  # a mask has a refusal of its own
        for name in (f"__{SPECIAL_NAMES[op]}__", f"__r{SPECIAL_NAMES[op]}__"):
            if getattr(kind, name, None) is not getattr(ndarray, name, None):
                raise own_arithmetic(OPS[<int>op].name.decode(), value)
    return True


cdef inline bint is_operand(lmmc_op_t op, value) except -1:
    return isinstance(value, Tensor) or is_number(value) or is_array_operand(op, value)


cdef inline bint is_plain(value) noexcept:
    return type(value) is Tensor or type(value) is float or type(value) is int


cdef object method_for(lmmc_op_t op, bint in_place):
    """An operator is asked for as the method that does the same, such as `Tensor.add_`."""
    return getattr(Tensor, OPS[<int>op].name.decode() + "_" * in_place)


cdef object operate_on_one(lmmc_op_t op, Tensor x):
    if type(x) is not Tensor and (found := overriders((x,))) is not None:
        return overridden(method_for(op, False), found, (x,), {})
    return unary(op, x, None)


cdef object operate(lmmc_op_t op, a, b, Tensor out):
    if not (is_plain(a) and is_plain(b)):
        if (found := overriders((a, b))) is not None:
            return first_answer(method_for(op, out is not None), found, (a, b), {})
        if not (is_operand(op, a) and is_operand(op, b)):
            return NotImplemented
    if OPS[<int>op].rule == RULE_COMPARE:
        return compare(op, a, b, out)
    if op == LMMC_OP_POW:
        return power(a, b, out)
    return binary(op, a, b, out)

"""Python numbers to and from elements."""
from cpython.complex cimport (
    PyComplex_FromDoubles,
    PyComplex_ImagAsDouble,
    PyComplex_RealAsDouble,
)
from cpython.long cimport PyLong_AsDouble
from libc.float cimport DBL_MAX

from lmmc._core.tensor.dtypes cimport (
    KIND_BOOL, KIND_FLOAT, KIND_INTEGER, convert, is_signed, kind_of, name_of, real_dtype,
    store_number,
)
from lmmc._tensor.arguments cimport PyLong_AsLongAndOverflow
from lmmc._tensor.dispatch.modes cimport default_complex, default_float
from lmmc._tensor.status cimport check

import sys

from lmmc._errors import error, wrong_type


cdef object loaded_modules = sys.modules
cdef dict ML_DTYPES = {"bfloat16": LMMC_BFLOAT16, "float8_e4m3fn": LMMC_FLOAT8_E4M3FN,
                       "float8_e5m2": LMMC_FLOAT8_E5M2}


cdef lmmc_dtype_t from_ml_dtypes(numpy_dtype) except <lmmc_dtype_t>-1:
    """Ours for a dtype that ml_dtypes adds to NumPy, or none."""
    if numpy_dtype.isbuiltin != 2:  # NumPy's mark for an added one; a name is slow to get
        return LMMC_DTYPE_NONE
    return ML_DTYPES.get(numpy_dtype.name, LMMC_DTYPE_NONE)


cdef inline bint is_numpy_instance(value, str class_name) except -1:
    """None exists until NumPy is imported, which another thread may be halfway through."""
    numpy = loaded_modules.get("numpy")
    return numpy is not None and isinstance(value, getattr(numpy, class_name, ()))


cdef bint is_numpy_scalar(value) except -1:
    return is_numpy_instance(value, "generic") and (
        value.dtype.kind in "biufc" or from_ml_dtypes(value.dtype) != LMMC_DTYPE_NONE)


cdef bint is_ndarray(value) except -1:
    return is_numpy_instance(value, "ndarray")


cdef bint is_number(value) except -1:
    return isinstance(value, (int, float, complex)) or is_numpy_scalar(value)


cdef object builtin_number(const char *op, value):
    if not is_numpy_scalar(value):
        raise wrong_type(op.decode(), "a number", value)
    number = value.item()
    if is_numpy_scalar(number):  # a long double, which no Python type holds
        return complex(number) if value.dtype.kind == "c" else float(number)
    return number


cdef object rounded_to_odd(value, bits):
    """A wide int cut to a double's digits, in a way that never makes a tie for a narrower float."""
    excess = bits - sys.float_info.mant_dig
    kept = value >> excess
    return value if kept << excess == value else (kept | 1) << excess


cdef lmmc_dtype_t parse_wide_int(const char *op, value, Scalar *out,
                                 lmmc_dtype_t target) except LMMC_DTYPE_NONE:
    cdef Py_ssize_t bits = int.bit_length(value)
    if bits == 64 and value > 0:
        out.unsigned_integer = value
        return LMMC_UINT64
    if kind_of(target) == KIND_INTEGER or abs(value) > DBL_MAX:
        raise error(LMMC_STATUS_OUT_OF_RANGE, f"{op.decode()}: an int of {bits} bits does not fit "
                                              f"in {name_of(target).decode()}")
    out.real = PyLong_AsDouble(value if real_dtype(target) == LMMC_FLOAT64
                               else rounded_to_odd(value, bits))
    return LMMC_FLOAT64


cdef lmmc_dtype_t parse_number(const char *op, value, Scalar *out,
                               lmmc_dtype_t target) except LMMC_DTYPE_NONE:
    """Gives the widest dtype of its kind. An int past 64 bits is a float, if `target` allows."""
    cdef int overflow
    if isinstance(value, float):
        out.real = value
        return LMMC_FLOAT64
    if value is True or value is False:
        out.boolean = value is True
        return LMMC_BOOL
    if isinstance(value, int):
        out.signed_integer = PyLong_AsLongAndOverflow(value, &overflow)
        return parse_wide_int(op, value, out, target) if overflow else LMMC_INT64
    if isinstance(value, complex):
        out.pair.real, out.pair.imag = PyComplex_RealAsDouble(value), PyComplex_ImagAsDouble(value)
        return LMMC_COMPLEX128
    return parse_number(op, builtin_number(op, value), out, target)


cdef lmmc_dtype_t default_dtype(number) except LMMC_DTYPE_NONE:
    if isinstance(number, float):
        return default_float()
    if isinstance(number, int):
        return LMMC_BOOL if number is True or number is False else LMMC_INT64
    if isinstance(number, complex):
        return default_complex()
    return default_dtype(builtin_number("tensor", number))


cdef int write_any_number(const char *op, void *element, lmmc_dtype_t dtype, value) except -1:
    cdef Scalar number
    cdef lmmc_dtype_t given = parse_number(op, value, &number, dtype)
    return check(store_number(op, element, dtype, &number, given))


cdef object read_any_number(const void *element, lmmc_dtype_t dtype):
    cdef Scalar number
    if kind_of(dtype) == KIND_BOOL:
        return (<const char *>element)[0] != 0
    if kind_of(dtype) == KIND_INTEGER:
        convert(&number, LMMC_INT64, element, dtype, 1)
        if is_signed(dtype):
            return number.signed_integer
        return number.unsigned_integer
    if kind_of(dtype) == KIND_FLOAT:
        convert(&number, LMMC_FLOAT64, element, dtype, 1)
        return number.real
    convert(&number, LMMC_COMPLEX128, element, dtype, 1)
    return PyComplex_FromDoubles(number.pair.real, number.pair.imag)

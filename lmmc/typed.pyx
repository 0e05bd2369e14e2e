"""Owners for Cython: each checks a tensor in one call, and lets go of it on every path."""
cimport cython

from lmmc._core.tensor.overlap cimport check_distinct_elements
from lmmc._core.tensor.shape cimport check_writable, move_descriptor
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int, parse_ints, to_tuple
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype

from lmmc import _errors


cdef extern from "lmmc/python.h":
    object lmmc_loop_to_object(lmmc_dtype_t dtype, lmmc_loop_t loop)


cdef object NOTHING = object()


cdef bint has_layout(const lmmc_tensor_t *tensor, bint is_typed, bint contiguous) noexcept:
    cdef int last = tensor.ndim - 1
    if lmmc_tensor_is_contiguous(tensor):
        return True
    return not contiguous and (not is_typed or tensor.dims[last] == 1 or tensor.strides[last] == 1)


cdef int check_kind(str op, const lmmc_tensor_t *tensor, lmmc_dtype_t dtype, ndim) except -1:
    if dtype and tensor.dtype != dtype:
        raise _errors.error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"{op}: expected {dtype_object(dtype)}, "
                            f"not {dtype_object(tensor.dtype)}")
    if ndim is not None and tensor.ndim != parse_int("Owner", ndim):
        raise _errors.mismatch(f"{op}: expected {ndim} axes, not the shape "
                               f"{to_tuple(tensor.dims, tensor.ndim)}")
    return 0


@cython.auto_pickle(False)
cdef class Owner:
    """Holds `source`, or new zeros of a `shape`, or else nothing until an op fills `tensor`."""

    def __cinit__(self, source=NOTHING, ndim=None, *, shape=None, dtype=None, bint writable=False,
                  bint contiguous=False):
        cdef str op = type(self).__name__
        cdef bint is_typed = type(self) in TYPED
        cdef lmmc_tensor_t copy
        cdef Ints dims
        if is_typed:
            if dtype is not None or writable:
                raise _errors.invalid(f"{op}: the class says the dtype, and whether it is written")
            dtype, writable = TYPED[type(self)]
        if type(dtype) is int and not lmmc_dtype_size(dtype):
            raise _errors.invalid(f"{op}: {dtype} is not a dtype")
        cdef lmmc_dtype_t code = (dtype if type(dtype) is int
                                  else parse_dtype(dtype, LMMC_DTYPE_NONE))
        if shape is not None and source is NOTHING:
            parse_ints("Owner", shape, &dims)
            lmmc_check(lmmc_tensor_create(code or LMMC_FLOAT32, as_dims(&dims), &self.tensor))
        elif shape is None and source is not NOTHING:
            lmmc_from_object(source, &self.tensor)
        elif shape is None and not is_typed:
            return
        else:
            raise _errors.invalid(f"{op}: give either a source or a shape")
        check_kind(op, &self.tensor, code, ndim)
        if not has_layout(&self.tensor, is_typed, contiguous):
            if writable:
                raise _errors.error(LMMC_STATUS_NEEDS_COPY, f"{op}: a tensor to write must be "
                                    "contiguous" + " along its last axis" * (not contiguous))
            lmmc_check(lmmc_tensor_clone(&self.tensor, &copy))
            lmmc_tensor_destroy(&self.tensor)
            move_descriptor(&self.tensor, &copy)
        if writable:
            name = op.encode()
            lmmc_check(check_writable(name, &self.tensor)
                       or check_distinct_elements(name, &self.tensor))
            lmmc_tensor_mark_written(&self.tensor)
            self._writes = True

    def __dealloc__(self):
        if self._writes:  # again, since an op may have saved it meanwhile
            lmmc_tensor_mark_written(&self.tensor)
        lmmc_tensor_destroy(&self.tensor)

    @property
    def shape(self):
        return to_tuple(self.tensor.dims, self.tensor.ndim)

    def to_object(self):
        """A Tensor over the same memory. The owner stays valid."""
        cdef lmmc_tensor_t view
        lmmc_check(lmmc_tensor_alias(&self.tensor, &view))
        return lmmc_to_object(&view)


include "_typed.pxi"


cdef object loop(lmmc_status_t (*function)(_Element **, const int64_t *) noexcept nogil):
    return lmmc_loop_to_object(dtype_of(<_Element *>NULL), <lmmc_loop_t>function)

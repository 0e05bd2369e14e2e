"""`lmmc.Kernel`: loops in C or Cython, as an op."""
cimport cython
from cpython.pycapsule cimport PyCapsule_GetContext, PyCapsule_GetPointer, PyCapsule_IsValid
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport MAX_INPUTS, Call
from lmmc._core.ops.kernel cimport Signature, parse_signature
from lmmc._core.tensor.dtypes cimport is_dtype, name_of
from lmmc._core.types cimport *
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport dispatch_with, start
from lmmc._tensor.dispatch.overriding cimport overridden, overriders
from lmmc._tensor.numbers cimport is_ndarray, is_number
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.outputs import deliver

KERNELS = {}  # by address, which is all that graphs and gradients keep; so none is ever freed


cdef bytes encoded(text, str role):
    if not isinstance(text, str):
        raise wrong_type("Kernel", f"a str as {role}", text)
    if not text.isprintable():
        raise invalid(f"Kernel: the {role} must be printable, not {text!r}")
    return text.encode()


cdef int add_loop(lmmc_kernel_t *kernel, loop) except -1:
    if not PyCapsule_IsValid(loop, "lmmc.loop"):
        raise wrong_type("Kernel", "loops from lmmc.typed's loop() or lmmc_loop_to_object", loop)
    cdef lmmc_dtype_t dtype = <lmmc_dtype_t><size_t>PyCapsule_GetContext(loop)
    if not is_dtype(dtype):
        raise invalid(f"Kernel: {<int>dtype} is not a dtype")
    if kernel.loops[<int>dtype] != NULL:
        raise invalid(f"Kernel: there are two loops for {name_of(dtype).decode()}")
    kernel.loops[<int>dtype] = <lmmc_loop_t>PyCapsule_GetPointer(loop, "lmmc.loop")
    return 0


@cython.final
@cython.auto_pickle(False)
cdef class Kernel:
    """An op that is made of a signature, such as "(n),()->(n)", and a loop for each dtype.

    `backward(grad, *inputs)` gives the gradient of each input, with the named axes last.
    """

    cdef lmmc_kernel_t kernel
    cdef tuple texts  # into which the struct points
    cdef readonly str __name__, signature
    cdef readonly object backward

    def __cinit__(self, name, signature, *loops, backward=None):
        cdef Signature parsed
        self.texts = encoded(name, "name"), encoded(signature, "signature")
        self.kernel.name, self.kernel.signature = <bytes>self.texts[0], <bytes>self.texts[1]
        check(parse_signature(&self.kernel, &parsed))
        if not loops:
            raise invalid(f"Kernel: {name} needs a loop")
        for loop in loops:
            add_loop(&self.kernel, loop)
        if backward is not None and not callable(backward):
            raise wrong_type("Kernel", "a callable as backward", backward)
        self.__name__, self.signature, self.backward = str(name), str(signature), backward
        KERNELS[<int64_t>&self.kernel] = self

    def __call__(self, *inputs, dim=-1, out=None):
        """Inputs are tensors, arrays or numbers. `dim` says where each one's named axis is."""
        cdef Call call
        if (found := overriders((*inputs, out))) is not None:
            return overridden(self, found, inputs, {"dim": dim, "out": out})
        for value in inputs:
            if not (isinstance(value, Tensor) or is_number(value) or is_ndarray(value)):
                raise wrong_type(self.__name__, "a Tensor or a number", value)
        if out is not None and not isinstance(out, Tensor):
            raise wrong_type(self.__name__, "a Tensor as out", out)
        start(&call, LMMC_OP_KERNEL)
        call.attrs.kernel.address, call.attrs.kernel.inputs = <int64_t>&self.kernel, len(inputs)
        call.attrs.kernel.axis = parse_int(self.kernel.name, dim)
        # A loop may fail part way, so it never writes to `out` itself.
        result = dispatch_with(&call, [*inputs, *[False] * MAX_INPUTS][:MAX_INPUTS], None)
        return deliver(self.__name__, result, out)

    def __repr__(self):
        return f"<lmmc.Kernel {self.__name__} {self.signature}>"


Kernel.__module__ = "lmmc"

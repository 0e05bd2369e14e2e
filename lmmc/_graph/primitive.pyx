"""An inferred `Call`, kept apart from its tensors."""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from lmmc._core.ops.facts cimport FAMILY_REDUCTION, OPS
from lmmc._core.ops.fusion cimport can_be_link, takes_epilogue
from lmmc._core.ops.kernel cimport kernel_of
from lmmc._core.tensor.dtypes cimport name_of
from lmmc._core.tensor.shape cimport itemsize
from lmmc._core.types cimport LMMC_OP_KERNEL
from lmmc._tensor.dispatch.attributes cimport attributes_of
from lmmc._tensor.numbers cimport read_number


@cython.final
@cython.auto_pickle(False)
cdef class Primitive:
    @property
    def name(self):
        if self.call.op == LMMC_OP_KERNEL:
            return kernel_of(&self.call).name.decode()
        return OPS[<int>self.call.op].name.decode()

    @property
    def is_link(self):
        return can_be_link(&self.call)

    @property
    def is_reduction(self):
        return OPS[<int>self.call.op].family == FAMILY_REDUCTION and not (
            self.call.numbers or self.call.result_count > 1)

    @property
    def takes_epilogue(self):
        return takes_epilogue(self.call.op)

    def number(self, int position):
        return read_number(&self.values[position], self.value_dtypes[position])

    def stored_number(self, int position):
        """Its dtype's name, and its bytes as two words."""
        cdef const int64_t *words = <const int64_t *>&self.values[position]
        return name_of(self.value_dtypes[position]).decode(), (words[0], words[1])

    @property
    def requested(self):
        """The name of the dtype that it was given, or None."""
        return name_of(self.call.requested).decode() if self.call.requested else None

    @property
    def attributes(self):
        return attributes_of(&self.call)

    def __hash__(self):
        return hash(self.key)

    def __eq__(self, other):
        return isinstance(other, Primitive) and self.key == (<Primitive>other).key


cdef Primitive primitive_of(const Call *call):
    cdef Primitive saved = Primitive.__new__(Primitive)
    cdef int i
    saved.call = call[0]
    memset(saved.call.inputs, 0, sizeof(saved.call.inputs))
    for i in range(OPS[<int>call.op].arity):
        if call.numbers >> i & 1:
            memcpy(&saved.values[i], call.inputs[i].data, itemsize(call.inputs[i]))
            saved.value_dtypes[i] = call.inputs[i].dtype
    # Numbers go by their bytes, which tell 0.0 from -0.0, and find a NaN equal to itself.
    saved.key = (call.op, call.result_dtype, call.result_count, repr(attributes_of(call)),
                 (<char *>saved.values)[:sizeof(saved.values)],
                 (<char *>saved.value_dtypes)[:sizeof(saved.value_dtypes)])
    return saved

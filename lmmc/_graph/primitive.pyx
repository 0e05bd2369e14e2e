"""An inferred `Call`, kept apart from its tensors."""
cimport cython
from libc.string cimport memcpy, memset

from lmmc._core.ops.facts cimport (
    FAMILY_CONV, FAMILY_COPY, FAMILY_ELEMENTWISE, FAMILY_PRODUCT, FAMILY_QUANTIZED,
    FAMILY_REDUCTION, OPS, op_facts_t,
)
from lmmc._core.ops.kernel cimport kernel_of
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of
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
        """Whether a chain can hold it. An integer division must first look for a zero."""
        cdef const op_facts_t *facts = &OPS[<int>self.call.op]
        if self.call.op == LMMC_OP_KERNEL:
            return self.call.attrs.kernel.is_elementwise
        return facts.family in (FAMILY_ELEMENTWISE, FAMILY_COPY) and not (
            facts.divides and kind_of(self.call.kernel_dtype) == KIND_INTEGER)

    @property
    def is_reduction(self):
        return OPS[<int>self.call.op].family == FAMILY_REDUCTION and not (
            self.call.numbers or self.call.result_count > 1)

    @property
    def takes_epilogue(self):
        return OPS[<int>self.call.op].family in (FAMILY_PRODUCT, FAMILY_CONV, FAMILY_QUANTIZED)

    def number(self, int position):
        return read_number(&self.values[position], self.value_dtypes[position])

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

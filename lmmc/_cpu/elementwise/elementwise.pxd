from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.iterator cimport Iter
from lmmc._core.types cimport lmmc_tensor_t
from lmmc._cpu.elementwise.chain cimport Chain
from lmmc._cpu.kernels cimport loop_t


cdef extern nogil:
    # `out` is not empty, and each input either coincides with it or does not overlap it.
    void run_elementwise(const Call *call, const lmmc_tensor_t *out) noexcept
    # The same, for the chain's output and inputs.
    void walk_chain(const Chain *chain, const lmmc_tensor_t **operands) noexcept
    # The call's kernel. With bits in `shared`, one that reads just one value of those inputs, which
    # is null if there is none.
    loop_t loop_sharing(const Call *call, int shared) noexcept
    # The axis along which an input lies, if that is not the output's axis 0. Otherwise 0.
    int crossing_axis(const Iter *iter) noexcept

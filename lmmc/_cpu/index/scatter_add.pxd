from lmmc._core.types cimport lmmc_op_t, lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.index.gather_scatter cimport Along


cdef extern nogil:
    # A scatter that combines floating or complex values into `picked`, which may be a half type.
    # `move` is the op's mover for the dtype that it computes in. `initial` is null, or is copied to
    # `picked` once the memory is found. With `has_gaps`, only the named elements may be touched.
    # An index that is out of bounds gives that status, with no message and the work partly done.
    lmmc_status_t accumulate_along(const char *name, lmmc_op_t op, const Along *along,
                                   const lmmc_tensor_t *initial, bint has_gaps) noexcept

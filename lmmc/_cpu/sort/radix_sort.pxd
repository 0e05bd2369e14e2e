from libc.stdint cimport int64_t


cdef enum:
    LONG_SORT = 1 << 16  # more keys than the second-level cache can sort at once


cdef extern nogil:
    # How many int64s of scratch `sort_keys` needs.
    int64_t sort_scratch(int64_t count, int threads) noexcept
    # The indices that sort the keys, equal ones in the order in which they lie.
    void sort_keys(int64_t *order, const int64_t *keys, int64_t count, int64_t *scratch,
                   int threads) noexcept

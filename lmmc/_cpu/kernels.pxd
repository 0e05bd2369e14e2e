# What _kernels and _runtime offer. Their headers document it.
from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_dtype_t, lmmc_status_t


cdef extern from "_runtime/error.h" nogil:
    lmmc_status_t fail "lmmc_private_fail"(lmmc_status_t status, const char *format, ...) noexcept
    const char *dims_text(const int64_t *dims, int64_t size) noexcept

cdef extern from "_runtime/builtins.h" nogil:
    int64_t counter_add(int64_t *counter, int64_t change) noexcept
    int64_t counter_read(const int64_t *counter) noexcept
    void counter_write(int64_t *counter, int64_t value) noexcept
    bint add_overflows(int64_t a, int64_t b, int64_t *sum) noexcept
    bint multiply_overflows(int64_t a, int64_t b, int64_t *product) noexcept

cdef extern from "_runtime/system.h" nogil:
    void advise_huge_pages(void *block, size_t size) noexcept
    void trim_heap() noexcept
    void lock_allocator() noexcept
    void unlock_allocator() noexcept

cdef extern from "_runtime/pool.h" nogil:
    ctypedef void (*pool_task_t)(void *context, int64_t begin, int64_t end, int slot) noexcept nogil
    void pool_run(pool_task_t task, void *context, int64_t count, int64_t grain,
                  int threads) noexcept
    void pool_stop() noexcept

cdef extern from "_cpu/kernels.h" nogil:
    enum:
        DTYPE_COUNT, OP_COUNT, PANEL_ROWS, TINY_MATRIX
        KIND_BOOL, KIND_INTEGER, KIND_FLOAT, KIND_COMPLEX
        FAMILY_ELEMENTWISE, FAMILY_REDUCTION, FAMILY_PRODUCT, FAMILY_COPY
        FAMILY_SCAN, FAMILY_GATHER, FAMILY_SORT, FAMILY_NN, FAMILY_CONV, FAMILY_QUANTIZED
        RULE_SAME, RULE_FLOAT, RULE_REAL, RULE_COMPARE, RULE_SELECT, RULE_WIDEN, RULE_INDEX
        RULE_TEST, RULE_LOGICAL, RULE_COMPLEX, RULE_EXPONENT

    ctypedef struct dtype_facts_t:
        const char *name
        int size, kind
        bint is_signed
        lmmc_dtype_t compute, real

    ctypedef struct op_facts_t:
        const char *name
        int family, arity, rule, kinds, cost, parameters
        bint divides, nonempty, updates, halves

    const dtype_facts_t *DTYPES
    const op_facts_t *OPS

    ctypedef struct tile_t:
        char *data
        int64_t row_stride, column_stride

    ctypedef void (*loop_t)(void *out, const void *const *inputs, int64_t count) noexcept nogil

    ctypedef struct panels_t:
        tile_t c, a
        void *b
        tile_t unpacked
        int64_t rows, columns, depth
        bint accumulates

    ctypedef struct multiplier_t:
        int64_t panel_columns
        void (*multiply_panels)(const panels_t *panels) noexcept nogil
        void (*multiply_tiny)(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,
                              int64_t depth, int64_t count, const int64_t *steps) noexcept nogil
        void (*multiply_dots)(const panels_t *panels) noexcept nogil
        int64_t lanes

    ctypedef struct kernels_t:
        loop_t loops[OP_COUNT][DTYPE_COUNT]
        loop_t mixed_sign_loops[OP_COUNT][2]
        const multiplier_t *multipliers[DTYPE_COUNT]
        void (*cast)(void *to, lmmc_dtype_t to_dtype, const void *source,
                     lmmc_dtype_t source_dtype, int64_t count) noexcept nogil
        void (*copy_tile)(tile_t to, tile_t source, int64_t rows, int64_t columns,
                          int64_t size) noexcept nogil

    const kernels_t *kernels "active_kernels"
    lmmc_status_t set_isa "lmmc_private_set_isa"(const char *name) noexcept
    lmmc_status_t check_forced_isa() noexcept

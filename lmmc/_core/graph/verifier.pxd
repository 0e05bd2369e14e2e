from libc.stdint cimport int64_t

from lmmc._core.graph.parsing cimport Buffer
from lmmc._core.graph.program cimport Program
from lmmc._core.types cimport lmmc_status_t


cdef extern nogil:
    # For what `parse_graph` gave. It fills in the arena's size, which inputs are written, and the
    # bytes that a run may need.
    lmmc_status_t verify_graph(Program *program, Buffer *buffers, int64_t buffer_count,
                               int64_t file_size, int64_t *budget) noexcept

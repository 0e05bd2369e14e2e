from lmmc._core.graph.executable cimport Executable
from lmmc._core.types cimport lmmc_file_t, lmmc_status_t


cdef enum:
    GRAPH_VERSION = 1  # of the format


cdef extern nogil:
    # From a mapped file, which may then be closed. Its messages leave out the file's name.
    lmmc_status_t load_graphs "lmmc_private_load_graphs"(const lmmc_file_t *file,
                                                         Executable **out) noexcept

from lmmc._graph.guards cimport Guards


cdef Guards attempt(function, tuple arguments, dict options, list tensors, list objects,
                    bint merges=*)

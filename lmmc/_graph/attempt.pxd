from lmmc._graph.guarding.guards cimport Guards


cdef Guards attempt(function, tuple arguments, dict options, list tensors, list objects,
                    bint merges=*)

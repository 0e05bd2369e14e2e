# Gradients of the `inputs` go in `found`, or if that is None to their `grad`. With no inputs, those
# are all the leaves. Unless it `keeps`, each node drops what it saved.
cdef int sweep_from(str op, list starts, gradients, list inputs, dict found, bint keeps,
                    bint create_graph) except -1

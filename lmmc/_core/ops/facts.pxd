# The op table's rows. The header documents them.
cdef extern from "_core/ops/facts.h" nogil:
    enum:
        OP_COUNT
        FAMILY_ELEMENTWISE, FAMILY_REDUCTION, FAMILY_PRODUCT, FAMILY_COPY
        FAMILY_SCAN, FAMILY_GATHER, FAMILY_SORT, FAMILY_NN, FAMILY_CONV, FAMILY_QUANTIZED
        FAMILY_KERNEL, FAMILY_SPARSE
        RULE_SAME, RULE_FLOAT, RULE_REAL, RULE_COMPARE, RULE_SELECT, RULE_WIDEN, RULE_INDEX
        RULE_TEST, RULE_LOGICAL, RULE_COMPLEX, RULE_EXPONENT

    ctypedef struct op_facts_t:
        const char *name
        int family, arity, rule, kinds, cost, parameters
        bint divides, nonempty, updates, halves
        const char *attributes
        const char *results

    const op_facts_t *OPS

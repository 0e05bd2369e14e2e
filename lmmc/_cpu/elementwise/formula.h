/* The kernel that does several exact float ops in a row, with the running value in registers. */
#ifndef LMMC_CPU_ELEMENTWISE_FORMULA_H
#define LMMC_CPU_ELEMENTWISE_FORMULA_H

#include <stdint.h>

/* What becomes of the running value v, given an operand x. The first term is a TERM_TAKE. */
enum {
    TERM_TAKE, /* x */
    TERM_ADD,
    TERM_SUB,
    TERM_SUB_FROM, /* x - v */
    TERM_MUL,
    TERM_DIV,
    TERM_DIV_INTO, /* x / v */
    TERM_SQUARE,   /* v * v */
    TERM_OF_NUMBER /* added to any of them, if x is one number */
};

typedef struct {
    uint8_t action, slot;
} term_t;

/* Each term's operand is at `slots[term.slot]`. `out` may be exactly one of them. */
typedef void (*formula_t)(void *out, const term_t *terms, int length, char *const *slots,
                          int64_t count);

#endif

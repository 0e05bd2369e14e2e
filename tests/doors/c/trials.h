/* Fails a call's first allocation, then its second, and so on until it needs no more. Each failure
 * must give a status and a message, hold no memory, and change neither `out` nor any operand. */
#ifndef TRIALS_H
#define TRIALS_H

#include "check.h"
#include "failing.h"

static union {
    lmmc_tensor_t tensor;
    lmmc_quantized_t quantized;
    lmmc_tensor_nd_t nd;
    struct DLManagedTensorVersioned *versioned;
    struct DLManagedTensor *legacy;
    double number;
} out, blank;

/* The tensors in play, each with a copy of what it held when the trials began. */
static struct {
    lmmc_tensor_t owner;
    size_t size;
    void *before;
} operands[24];
static int operand_count;

/* Takes over a dense owner. */
static inline lmmc_tensor_t *watched(lmmc_tensor_t owner) {
    size_t size = lmmc_tensor_numel(&owner) * lmmc_dtype_size(owner.dtype);
    CHECK(operand_count < COUNT(operands));
    operands[operand_count].owner = owner;
    operands[operand_count].size = size;
    operands[operand_count].before = memcpy(malloc(size + 1), owner.data, size);
    return &operands[operand_count++].owner;
}

static inline void keep_operands(int count) {
    while (operand_count > count) {
        lmmc_tensor_destroy(&operands[--operand_count].owner);
        free(operands[operand_count].before);
    }
}

/* Puts back what each held, and says whether any had changed. */
static inline bool restore_operands(void) {
    bool changed = false;
    for (int i = 0; i < operand_count; i++) {
        if (memcmp(operands[i].owner.data, operands[i].before, operands[i].size) == 0) continue;
        memcpy(operands[i].owner.data, operands[i].before, operands[i].size);
        changed = true;
    }
    return changed;
}

static struct {
    long failures;
    int64_t live_bytes;
    bool may_do_without; /* the call may succeed in spite of a failure */
} trial;

static inline void start_trial(void) {
    memset(&blank, 0x5a, sizeof blank);
    memcpy(&out, &blank, sizeof out);
    trial.live_bytes = memory().live_bytes;
    lmmc_set_num_threads(-1); /* to replace the last message */
    fail_after(trial.failures);
}

/* Whether another trial is due. */
static inline bool judge(lmmc_status_t status, const char *file, int line) {
    bool failed = stop_failing(), changed = restore_operands();
    trial.failures += failed;
    if (!failed || (trial.may_do_without && status == LMMC_STATUS_OK)) {
        check(status == LMMC_STATUS_OK, file, line, "it works when there is memory");
        return failed;
    }
    check(status == LMMC_STATUS_ALLOCATION_FAILED && says("allocate"), file, line, "it says why");
    check(memory().live_bytes == trial.live_bytes, file, line, "it leaks nothing");
    check(memcmp(&out, &blank, sizeof out) == 0, file, line, "it leaves `out` alone");
    check(!changed, file, line, "it writes no element");
    return true;
}

#define TRY(call)                                                                                \
    for (trial.failures = 0; start_trial(), judge(call, __FILE__, __LINE__);) continue

/* The call allocates, and survives each failure. The caller disposes of `out`. */
#define SURVIVES(call)                                                                           \
    do {                                                                                         \
        TRY(call);                                                                               \
        CHECK(trial.failures > 0);                                                               \
    } while (0)

/* Likewise, for a function whose last argument is a new tensor. */
#define SURVIVES_MAKING(function, ...)                                                           \
    do {                                                                                         \
        SURVIVES(function(__VA_ARGS__, &out.tensor));                                            \
        lmmc_tensor_destroy(&out.tensor);                                                        \
    } while (0)

typedef struct {
    lmmc_tensor_t direct, converted, overlapping;
} targets_t;

/* Targets for a result like this one, which is destroyed. The last lies over the first operand if
 * it fits there. */
static inline targets_t targets_for(lmmc_tensor_t *result) {
    targets_t targets;
    lmmc_dims_t shape = lmmc_tensor_shape(result);
    size_t size = lmmc_tensor_numel(result) * lmmc_dtype_size(result->dtype);
    OK(lmmc_tensor_alias(watched(counting(result->dtype, shape)), &targets.direct));
    OK(lmmc_tensor_alias(watched(counting(LMMC_COMPLEX64, shape)), &targets.converted));
    void *memory = size <= operands[0].size ? operands[0].owner.data : targets.direct.data;
    OK(lmmc_tensor_wrap(result->dtype, shape, NULL, memory, 0, &targets.overlapping));
    lmmc_tensor_destroy(result);
    return targets;
}

/* Likewise, for such a function and its `_into` form. */
#define SURVIVES_IN_BOTH_FORMS(function, ...)                                                    \
    do {                                                                                         \
        int inputs_ = operand_count;                                                             \
        SURVIVES(function(__VA_ARGS__, &out.tensor));                                            \
        targets_t targets_ = targets_for(&out.tensor);                                           \
        TRY(function##_into(__VA_ARGS__, &targets_.direct));                                     \
        TRY(function##_into(__VA_ARGS__, &targets_.converted));                                  \
        TRY(function##_into(__VA_ARGS__, &targets_.overlapping));                                \
        keep_operands(inputs_);                                                                  \
    } while (0)

#endif

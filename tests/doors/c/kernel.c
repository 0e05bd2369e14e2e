/* Users' kernels and tasks. tests/doors/test_kernels.py has the shapes and the dtypes. */
#include "check.h"

static lmmc_status_t differences(void **operands, const int64_t *sizes) {
    const float *x = operands[0];
    float *result = operands[1];
    for (int64_t i = 0; i < sizes[0]; i++) {
        if (x[i] < 0) return lmmc_set_error(LMMC_STATUS_OUT_OF_RANGE, "it is negative");
        result[i] = x[i] - (i ? x[i - 1] : 0);
    }
    return LMMC_STATUS_OK;
}

static const lmmc_kernel_t kernel = {
    .name = "differences", .signature = "(n)->(n)", .loops = {[LMMC_FLOAT32] = differences}};

TEST(a_kernel_runs_along_any_axis_and_in_place) {
    lmmc_tensor_t x = counting(LMMC_INT16, LMMC_DIMS(2, 3)), y;
    OK(lmmc_kernel_run(&kernel, (const lmmc_tensor_t *[]){&x}, 1, 0, &y));
    HOLDS(y, 0, 1, 2, 3, 3, 3);
    OK(lmmc_kernel_run_into(&kernel, (const lmmc_tensor_t *[]){&y}, 1, -1, &y));
    HOLDS(y, 0, 1, 1, 3, 0, 0);
    lmmc_tensor_destroy(&x);
    lmmc_tensor_destroy(&y);
}

TEST(a_kernel_that_fails_on_any_thread_writes_nothing) {
    lmmc_tensor_t x = counting(LMMC_FLOAT32, LMMC_DIMS(500, 300)), y = garbage();
    const lmmc_tensor_t *inputs[] = {&x};
    OK(lmmc_set_num_threads(3));
    OK(lmmc_tensor_set(&x, LMMC_DIMS(-1, -1), -1));
    FAILS(OUT_OF_RANGE, y, lmmc_kernel_run(&kernel, inputs, 1, -1, &y));
    FAILS(OUT_OF_RANGE, ((float *)x.data)[2], lmmc_kernel_run_into(&kernel, inputs, 1, -1, &x));
    CHECK(says("differences: it is negative"));

    lmmc_kernel_t later = kernel, blank = {0};
    later.reserved[3] = 1;
    FAILS(INVALID_ARGUMENT, y, lmmc_kernel_run(&later, inputs, 1, -1, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_kernel_run(&blank, inputs, 1, -1, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_kernel_run(NULL, inputs, 1, -1, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_kernel_run(&kernel, NULL, 1, -1, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_kernel_run_into(&kernel, inputs, 1, -1, NULL));
    FAILS(WRONG_TYPE, y, lmmc_kernel_run(&kernel, inputs, -1, -1, &y));
    lmmc_tensor_destroy(&x);
}

static lmmc_status_t double_rows(void *context, int64_t begin, int64_t end) {
    lmmc_status_t status = LMMC_STATUS_OK;
    for (int64_t i = begin; i < end && !status; i++) {
        lmmc_tensor_t row = lmmc_tensor_selected(context, 0, i);
        if (row.data == NULL) return lmmc_set_error(LMMC_STATUS_EMPTY_INPUT, lmmc_last_error());
        status = lmmc_binary_into(LMMC_OP_ADD, &row, &row, &row);
    }
    return status;
}

TEST(tasks_may_call_ops_and_pass_their_messages_on) {
    lmmc_tensor_t x = counting(LMMC_INT32, LMMC_DIMS(6, 40000));
    lmmc_tensor_t column = lmmc_tensor_sliced(&x, 1, 1, 2, 1);
    OK(lmmc_set_num_threads(3));
    OK(lmmc_parallel_for(0, 1, double_rows, NULL));
    OK(lmmc_parallel_for(6, 1, double_rows, &x));
    HOLDS(column, 2, 80002, 160002, 240002, 320002, 400002);
    FAILS(EMPTY_INPUT, x, lmmc_parallel_for(7, 1, double_rows, &x));
    CHECK(says("6 is out of bounds"));
    FAILS(INVALID_ARGUMENT, x, lmmc_parallel_for(-1, 1, double_rows, &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_parallel_for(6, 0, double_rows, &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_parallel_for(6, 1, NULL, &x));
    CHECK(lmmc_tensor_sliced(&x, 0, 0, 1, 0).data == NULL);
    CHECK(lmmc_set_error(LMMC_STATUS_OVERLAP, NULL) == LMMC_STATUS_OVERLAP && says("overlap"));
    lmmc_tensor_mark_written(&x);
    lmmc_tensor_mark_written(NULL);
    lmmc_tensor_destroy(&x);
}

/* Each allocation of each function fails in turn. test_c_programs.py checks that none is missed. */
#include "trials.h"

#include <math.h>

#include "lists.h"

enum { SIDE = 192 /* a square of this is shared among threads */ };

#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define VIEW(function, ...) (OK(function(__VA_ARGS__, &views[view_count])), &views[view_count++])

static lmmc_tensor_t views[8];
static int view_count;
static bool is_staged;

/* Runs the body on dense float32 operands, and again on transposed bfloat16 ones. */
#define TEST_IN_BOTH_LAYOUTS(name)                                                               \
    static void name##_once(void);                                                               \
    TEST(name) {                                                                                 \
        OK(lmmc_set_num_threads(3));                                                             \
        for (int turn = 0; turn < 2; turn++) {                                                   \
            is_staged = turn, view_count = 0;                                                    \
            name##_once();                                                                       \
            keep_operands(0);                                                                    \
        }                                                                                        \
    }                                                                                            \
    static void name##_once(void)

/* Whole numbers from 0 to `limit` - 1, in no order. */
static lmmc_tensor_t scrambled(lmmc_dtype_t dtype, int64_t limit, lmmc_dims_t dims) {
    lmmc_tensor_t integers = counting(LMMC_INT64, dims), result;
    int64_t *values = integers.data, count = lmmc_tensor_numel(&integers);
    for (int64_t i = 0; i < count; i++) values[i] = i * 7919 % 10007 % limit;
    OK(lmmc_tensor_cast(&integers, dtype, &result));
    lmmc_tensor_destroy(&integers);
    return result;
}

static lmmc_tensor_t *integers(int64_t limit, lmmc_dims_t dims) {
    return watched(scrambled(is_staged ? LMMC_INT32 : LMMC_INT64, limit, dims));
}

static lmmc_tensor_t *floats(lmmc_dims_t dims) {
    lmmc_tensor_t *tensor = watched(scrambled(is_staged ? LMMC_BFLOAT16 : LMMC_FLOAT32, 99, dims));
    int last = tensor->ndim - 1;
    if (is_staged && last > 0) {
        tensor->strides[last - 1] = 1;
        tensor->strides[last] = tensor->dims[last - 1];
    }
    return tensor;
}

static lmmc_tensor_t *square(void) { return floats(LMMC_DIMS(SIDE, SIDE)); }

/* Only a visit to each of its elements shows that no two share an address. */
static lmmc_tensor_t *woven(const lmmc_tensor_t *owner) {
    return VIEW(lmmc_tensor_as_strided, owner, LMMC_DIMS(3, 2), LMMC_DIMS(2, 3), 0);
}

static void count_call(void *calls) { ++*(int *)calls; }

TEST_IN_BOTH_LAYOUTS(making_and_copying) {
    lmmc_tensor_t *x = square(), *interwoven = woven(x);
    int deleter_calls = 0;
    SURVIVES_MAKING(lmmc_tensor_create, x->dtype, LMMC_DIMS(SIDE, SIDE));
    SURVIVES_MAKING(lmmc_tensor_empty, x->dtype, LMMC_DIMS(0));
    SURVIVES_MAKING(lmmc_tensor_clone, x);
    SURVIVES_MAKING(lmmc_tensor_cast, x, LMMC_FLOAT16);
    SURVIVES_MAKING(lmmc_tensor_adopt, x->dtype, LMMC_DIMS(1), NULL, x->data, 0, count_call,
                    &deleter_calls);
    CHECK(deleter_calls == 1);
    const lmmc_tensor_t *transposed = VIEW(lmmc_tensor_transpose, x, 0, 1);
    SURVIVES(lmmc_tensor_copy(transposed, x));
    TRY(lmmc_unary_into(LMMC_OP_NEG, x, x));
    CHECK(trial.failures == 0);
    const lmmc_tensor_t *pair = floats(LMMC_DIMS(2));
    SURVIVES(lmmc_tensor_copy(pair, interwoven));
    SURVIVES(lmmc_unary_into(LMMC_OP_NEG, interwoven, interwoven));
}

TEST_IN_BOTH_LAYOUTS(exchanging) {
    lmmc_tensor_t *x = floats(LMMC_DIMS(2, 3));
    SURVIVES(lmmc_tensor_to_dlpack(x, &out.versioned));
    struct DLManagedTensorVersioned *versioned = out.versioned;
    SURVIVES_MAKING(lmmc_tensor_from_dlpack, versioned);
    SURVIVES(lmmc_tensor_to_dlpack_legacy(x, &out.legacy));
    struct DLManagedTensor *legacy = out.legacy;
    SURVIVES_MAKING(lmmc_tensor_from_dlpack_legacy, legacy);
}

TEST_IN_BOTH_LAYOUTS(elementwise_ops) {
    lmmc_tensor_t *x = square(), *row = floats(LMMC_DIMS(SIDE));
    lmmc_tensor_t threes = counting(LMMC_INT32, LMMC_DIMS(2 * SIDE, SIDE));
    OK(lmmc_tensor_fill(&threes, 3));
    lmmc_tensor_t *divisors = watched(threes); /* a reduction looks for zeros among them */
    SURVIVES_IN_BOTH_FORMS(lmmc_unary, LMMC_OP_SQRT, x);
    SURVIVES_IN_BOTH_FORMS(lmmc_binary, LMMC_OP_ADD, x, row);
    SURVIVES_IN_BOTH_FORMS(lmmc_binary, LMMC_OP_FLOOR_DIVIDE, divisors, divisors);
    SURVIVES_IN_BOTH_FORMS(lmmc_ternary, LMMC_OP_CLAMP, x, row, x);
    SURVIVES_IN_BOTH_FORMS(lmmc_elementwise, LMMC_OP_ADDCMUL, TENSORS(x, row, x, row));
}

TEST_IN_BOTH_LAYOUTS(reductions_and_scans) {
    lmmc_tensor_t *x = floats(LMMC_DIMS(2 * SIDE, SIDE));
    const lmmc_dims_t lists[] = {LMMC_DIMS(), LMMC_DIMS(0)};
    for (int axis = 0; axis < 2; axis++) {
        SURVIVES_IN_BOTH_FORMS(lmmc_reduce, LMMC_OP_SUM, x, lists[axis], 0);
        SURVIVES_IN_BOTH_FORMS(lmmc_reduce, LMMC_OP_ARGMAX, x, lists[axis], 1);
        SURVIVES_IN_BOTH_FORMS(lmmc_var, x, 1, lists[axis], 0);
        SURVIVES_IN_BOTH_FORMS(lmmc_scan, LMMC_OP_CUMSUM, x, axis);
    }
    SURVIVES_IN_BOTH_FORMS(lmmc_std, x, 1, LMMC_DIMS(), 0);
    SURVIVES_IN_BOTH_FORMS(lmmc_vector_norm, x, 2, LMMC_DIMS(), 0);
    SURVIVES_IN_BOTH_FORMS(lmmc_scan, LMMC_OP_SOFTMAX, x, 1);
}

TEST_IN_BOTH_LAYOUTS(products) {
    lmmc_tensor_t *x = square(), *few = floats(LMMC_DIMS(2, SIDE));
    lmmc_tensor_t *more = floats(LMMC_DIMS(12, SIDE)), *line = floats(LMMC_DIMS(1 << 17));
    lmmc_tensor_t *wide = floats(LMMC_DIMS(9, 8192)), *tall = floats(LMMC_DIMS(8192, 9));
    lmmc_tensor_t *cube = floats(LMMC_DIMS(32, 12, 32));
    SURVIVES_IN_BOTH_FORMS(lmmc_matmul, more, x);    /* packed */
    SURVIVES_IN_BOTH_FORMS(lmmc_matmul, few, x);     /* thin */
    SURVIVES_IN_BOTH_FORMS(lmmc_matmul, wide, tall); /* deep */
    SURVIVES_IN_BOTH_FORMS(lmmc_dot, line, line);
    SURVIVES_IN_BOTH_FORMS(lmmc_contract, cube, cube, LMMC_DIMS(0, 2), LMMC_DIMS(2, 0));
}

TEST_IN_BOTH_LAYOUTS(ordering) {
    lmmc_tensor_t *x = floats(LMMC_DIMS(8, 4096)), *line = floats(LMMC_DIMS(1 << 16));
    lmmc_tensor_t *bins = integers(50, LMMC_DIMS(1 << 16)), *edges = integers(1, LMMC_DIMS(9));
    SURVIVES_IN_BOTH_FORMS(lmmc_argsort, x, 1, 0);
    SURVIVES_MAKING(lmmc_argsort, line, 0, 1);
    SURVIVES_IN_BOTH_FORMS(lmmc_topk, x, 500, 1, 1);
    SURVIVES_IN_BOTH_FORMS(lmmc_order_statistic, LMMC_OP_MEDIAN, x, 0, 1);
    SURVIVES_IN_BOTH_FORMS(lmmc_searchsorted, edges, x, 0);
    SURVIVES_IN_BOTH_FORMS(lmmc_bincount, bins, NULL, 50);
    SURVIVES_IN_BOTH_FORMS(lmmc_bincount, bins, line, 50);
}

TEST_IN_BOTH_LAYOUTS(indexing) {
    lmmc_tensor_t *x = square(), *index = integers(SIDE, LMMC_DIMS(SIDE, SIDE));
    lmmc_tensor_t *mask = watched(scrambled(LMMC_BOOL, 3, LMMC_DIMS(SIDE, SIDE)));
    const lmmc_tensor_t *picks = VIEW(lmmc_tensor_select, index, 0, 0);
    const lmmc_tensor_t *row = VIEW(lmmc_tensor_select, x, 0, 0);
    const lmmc_tensor_t *element = VIEW(lmmc_tensor_select, row, 0, 0);
    const lmmc_tensor_t *flags = VIEW(lmmc_tensor_select, mask, 0, 0);
    const lmmc_tensor_t *first = VIEW(lmmc_tensor_select, picks, 0, 0);
    SURVIVES_IN_BOTH_FORMS(lmmc_gather, x, 1, index);
    SURVIVES_IN_BOTH_FORMS(lmmc_scatter, LMMC_OP_SCATTER_ADD, x, 0, index, x);
    TRY(lmmc_scatter_into(LMMC_OP_SCATTER_ADD, x, 0, index, element, x));
    SURVIVES_MAKING(lmmc_nonzero, x);
    SURVIVES_MAKING(lmmc_index, x, TENSORS(NULL, picks));
    SURVIVES_MAKING(lmmc_index, x, TENSORS(mask));
    SURVIVES_MAKING(lmmc_index, x, TENSORS(flags, first));
    SURVIVES(lmmc_index_put(x, TENSORS(picks), row));
    SURVIVES(lmmc_index_put(x, TENSORS(mask), element));
    SURVIVES(lmmc_index_put(index, TENSORS(flags, first), first));
}

TEST_IN_BOTH_LAYOUTS(joining) {
    lmmc_tensor_t *x = square(), *wider = integers(9, LMMC_DIMS(SIDE, SIDE)), rows[SIDE];
    const lmmc_tensor_t *listed[SIDE];
    for (int i = 0; i < SIDE; i++) {
        OK(lmmc_tensor_select(x, 0, SIDE - 1 - i, &rows[i]));
        listed[i] = &rows[i];
    }
    SURVIVES_IN_BOTH_FORMS(lmmc_concatenate, TENSORS(x, wider), 1);
    SURVIVES_IN_BOTH_FORMS(lmmc_concatenate, listed, SIDE, 0);
    SURVIVES_IN_BOTH_FORMS(lmmc_stack, listed, SIDE, 1);
}

TEST_IN_BOTH_LAYOUTS(layers) {
    lmmc_tensor_t *x = floats(LMMC_DIMS(SIDE, 12, 16)), *weight = floats(LMMC_DIMS(12, 16));
    lmmc_tensor_t *heads = floats(LMMC_DIMS(3, 40, 16)), *query = floats(LMMC_DIMS(3, 1, 16));
    lmmc_tensor_t *mask = watched(scrambled(LMMC_BOOL, 3, LMMC_DIMS(40, 40)));
    SURVIVES_IN_BOTH_FORMS(lmmc_layer_norm, x, 2, weight, weight, 1e-5);
    SURVIVES_IN_BOTH_FORMS(lmmc_rms_norm, x, 2, weight, 1e-5);
    SURVIVES_IN_BOTH_FORMS(lmmc_attention, heads, heads, heads, mask, 0.01, 0);
    SURVIVES_IN_BOTH_FORMS(lmmc_attention, query, heads, heads, NULL, 0.01, 1);
}

TEST_IN_BOTH_LAYOUTS(quantized_weights) {
    lmmc_tensor_t *x = floats(LMMC_DIMS(70, 64)), *dense = floats(LMMC_DIMS(64, 64));
    lmmc_tensor_t *bias = floats(LMMC_DIMS(64)), *indices = integers(64, LMMC_DIMS(20));
    SURVIVES(lmmc_quantize(dense, LMMC_QUANTIZED_INT4, 32, &out.quantized));
    lmmc_quantized_t weights = out.quantized;
    SURVIVES_MAKING(lmmc_dequantize, &weights);
    SURVIVES_IN_BOTH_FORMS(lmmc_quantized_linear, x, &weights, bias);
    SURVIVES_IN_BOTH_FORMS(lmmc_quantized_matmul, x, &weights);
    SURVIVES_IN_BOTH_FORMS(lmmc_quantized_embedding, indices, &weights);

    /* This needs another method, and its scratch, after the first band of rows is done. */
    lmmc_tensor_t infinite = counting(x->dtype, LMMC_DIMS(70, 64));
    OK(lmmc_tensor_set(&infinite, LMMC_DIMS(69, 0), INFINITY));
    x = watched(infinite);
    SURVIVES_IN_BOTH_FORMS(lmmc_quantized_linear, x, &weights, NULL);
    lmmc_quantized_destroy(&weights);
}

TEST_IN_BOTH_LAYOUTS(sparse_products) {
    const lmmc_tensor_t *x = square();
    lmmc_tensor_t offsets, indices, values;
    int64_t size = x->dims[0];
    OK(lmmc_tensor_wrap(LMMC_INT32, LMMC_DIMS(2), NULL, (int32_t[]){0, 2}, 0, &offsets));
    OK(lmmc_tensor_wrap(LMMC_INT64, LMMC_DIMS(2), NULL, (int64_t[]){0, 1}, 0, &indices));
    OK(lmmc_tensor_wrap(LMMC_INT8, LMMC_DIMS(2), NULL, (int8_t[]){3, 4}, 0, &values));
    SURVIVES_MAKING(lmmc_sparse_matmul, &offsets, &indices, &values, size, false, x);
    x = watched(counting(x->dtype, LMMC_DIMS(1, 5)));
    SURVIVES_MAKING(lmmc_sparse_matmul, &offsets, &indices, &values, size, true, x);
}

TEST_IN_BOTH_LAYOUTS(ranges_and_numbers) {
    const lmmc_tensor_t *x = square();
    SURVIVES_MAKING(lmmc_arange, x->dtype, 0, 9, 1);
    SURVIVES_MAKING(lmmc_linspace, x->dtype, 0, 1, 9);
    SURVIVES_MAKING(lmmc_eye, x->dtype, 9, 9);
    SURVIVES_IN_BOTH_FORMS(lmmc_binary_number, LMMC_OP_SUB, x, 2);
    SURVIVES_IN_BOTH_FORMS(lmmc_number_binary, LMMC_OP_SUB, 2, x);
    const lmmc_tensor_t *indices = integers(SIDE, LMMC_DIMS(50));
    SURVIVES_IN_BOTH_FORMS(lmmc_embedding, indices, x);
}

TEST_IN_BOTH_LAYOUTS(images) {
    const lmmc_tensor_t *x = floats(LMMC_DIMS(2, 4, 40, 40));
    const lmmc_dims_t one = LMMC_DIMS(1), window = LMMC_DIMS(3, 3);
    for (int groups = 1; groups <= 4; groups *= 4) {
        const lmmc_tensor_t *weight = floats(LMMC_DIMS(4, 4 / groups, 3, 3));
        SURVIVES_IN_BOTH_FORMS(lmmc_conv, x, weight, NULL, one, one, one, groups);
    }
    SURVIVES_IN_BOTH_FORMS(lmmc_max_pool, x, window, one, one);
    SURVIVES_IN_BOTH_FORMS(lmmc_avg_pool, x, window, one, one);
}

static lmmc_status_t keep_first(void **operands, const int64_t *sizes) {
    (void)sizes;
    *(float *)operands[1] = *(float *)operands[0];
    return LMMC_STATUS_OK;
}

TEST_IN_BOTH_LAYOUTS(kernels) {
    const lmmc_tensor_t *inputs[] = {square()};
    lmmc_kernel_t kernel = {"first", "(n)->()", {[LMMC_FLOAT32] = keep_first}, {0}};
    SURVIVES_IN_BOTH_FORMS(lmmc_kernel_run, &kernel, inputs, 1, 0);
    kernel.signature = "(m,n)->(1,1)";
    SURVIVES_IN_BOTH_FORMS(lmmc_kernel_run, &kernel, inputs, 1, -1);
}

/* The result of each is from calloc, and float64/nd_products.c has that fail. */
TEST(float64_products) {
    lmmc_tensor_nd_t cube;
    lmmc_mat_t matrix;
    OK(lmmc_tensor_to_nd(watched(counting(LMMC_FLOAT64, LMMC_DIMS(32, 12, 32))), &cube));
    OK(lmmc_tensor_to_mat(watched(counting(LMMC_FLOAT64, LMMC_DIMS(20, 12))), &matrix));
    SURVIVES(lmmc_tensor_nd_contract(&cube, &cube, SIZES(0, 2), SIZES(2, 0), 2, &out.nd));
    lmmc_tensor_nd_destroy(&out.nd);
    SURVIVES(lmmc_tensor_nd_mode_n_product(&cube, &matrix, 1, &out.nd));
    lmmc_tensor_nd_destroy(&out.nd);
    keep_operands(0);
}

TEST(float64_arithmetic) {
    lmmc_tensor3_t all, head, tail, apart;
    lmmc_mat_t sums;
    OK(lmmc_tensor_to_tensor3(watched(counting(LMMC_FLOAT64, LMMC_DIMS(2001, 8, 8))), &all));
    OK(lmmc_tensor_to_tensor3(watched(counting(LMMC_FLOAT64, LMMC_DIMS(2000, 8, 8))), &apart));
    OK(lmmc_tensor_to_mat(watched(counting(LMMC_FLOAT64, LMMC_DIMS(8, 8))), &sums));
    OK(lmmc_tensor3_slice_view(&all, 0, 2000, 0, 8, 0, 8, &head));
    OK(lmmc_tensor3_slice_view(&all, 1, 2001, 0, 8, 0, 8, &tail));
    SURVIVES(lmmc_tensor3_sum(&all, &out.number));
    SURVIVES(lmmc_tensor3_norm_fro(&all, &out.number));
    trial.may_do_without = true; /* the check for elements that are not finite */
    SURVIVES(lmmc_tensor3_max(&all, &out.number));
    SURVIVES(lmmc_tensor3_min(&all, &out.number));
    SURVIVES(lmmc_tensor3_add(&head, &tail, &apart));
    SURVIVES(lmmc_tensor3_sub(&head, &tail, &tail));
    SURVIVES(lmmc_tensor3_mul(&head, &tail, &head));
    SURVIVES(lmmc_tensor3_div(&head, &tail, &tail));
    SURVIVES(lmmc_tensor3_scale(&head, 2, &tail));
    SURVIVES(lmmc_tensor3_sum_axis(&all, 0, &sums));
    trial.may_do_without = false;

    OK(lmmc_tensor3_set(&tail, 1999, 7, 7, INFINITY));
    fail_after(0);
    CHECK(lmmc_tensor3_add(&head, &tail, &apart) == LMMC_STATUS_NUMERICAL_FAILURE);
    CHECK(stop_failing());
    keep_operands(0);
}

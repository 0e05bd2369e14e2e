/* The public iterator. */
#include "check.h"

typedef struct {
    int runs, count;
    int32_t values[64];
} visit_t;

static visit_t visit(lmmc_iter_t it, int operand) {
    visit_t seen = {0};
    for (; lmmc_iter_next(&it); seen.runs++)
        for (int64_t i = 0; i < it.count; i++)
            seen.values[seen.count++] = *(int32_t *)(it.data[operand] + i * it.strides[operand]);
    CHECK(!lmmc_iter_next(&it));
    return seen;
}

static bool visits(lmmc_iter_t it, int operand, int runs, lmmc_dims_t expected) {
    visit_t seen = visit(it, operand);
    for (int i = 0; i < seen.count && i < expected.size; i++)
        if (seen.values[i] != expected.data[i]) return false;
    return seen.runs == runs && seen.count == expected.size;
}

static lmmc_iter_t over(const lmmc_tensor_t *tensor, lmmc_order_t order) {
    lmmc_iter_t it;
    OK(lmmc_iter_init(&tensor, 1, order, &it));
    CHECK(it.size == lmmc_tensor_numel(tensor));
    return it;
}

TEST(axes_merge_and_follow_the_order_asked_for) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(2, 1, 3));
    CHECK(visits(over(&t, LMMC_ORDER_ROW_MAJOR), 0, 1, LMMC_DIMS(0, 1, 2, 3, 4, 5)));
    OK(lmmc_tensor_transpose(&t, 0, 2, &t));
    OK(lmmc_tensor_slice(&t, 0, INT64_MAX, INT64_MIN, -1, &t));
    CHECK(visits(over(&t, LMMC_ORDER_ROW_MAJOR), 0, 3, LMMC_DIMS(2, 5, 1, 4, 0, 3)));
    CHECK(visits(over(&t, LMMC_ORDER_MEMORY), 0, 1, LMMC_DIMS(0, 1, 2, 3, 4, 5)));
    lmmc_tensor_destroy(&t);
}

TEST(a_scalar_is_one_run_and_an_empty_tensor_none) {
    lmmc_dims_t shapes[] = {LMMC_DIMS(), LMMC_DIMS(0), LMMC_DIMS(0, 3), LMMC_DIMS(3, 0)};
    for (int i = 0; i < COUNT(shapes); i++) {
        lmmc_tensor_t t = counting(LMMC_INT32, shapes[i]);
        CHECK(visit(over(&t, LMMC_ORDER_MEMORY), 0).runs == (i == 0));
        CHECK(visit(over(&t, LMMC_ORDER_ROW_MAJOR), 0).count == (i == 0));
        lmmc_tensor_destroy(&t);
    }
}

TEST(operands_broadcast_and_stay_in_step) {
    lmmc_tensor_t row = counting(LMMC_INT32, LMMC_DIMS(3));
    lmmc_tensor_t column = counting(LMMC_INT32, LMMC_DIMS(2, 1)), reversed;
    OK(lmmc_tensor_slice(&row, 0, INT64_MAX, INT64_MIN, -1, &reversed));
    const lmmc_tensor_t *operands[] = {&reversed, &column, &row, &row, &row, &row, &row, &row};
    lmmc_iter_t it;
    OK(lmmc_iter_init(operands, LMMC_MAX_OPERANDS, LMMC_ORDER_MEMORY, &it));
    lmmc_tensor_destroy(&reversed); /* only the memory need outlive the iterator */
    CHECK(it.size == 6 && it.strides[0] == 4 && it.strides[1] == 0 && it.strides[7] == -4);
    CHECK(visits(it, 0, 2, LMMC_DIMS(0, 1, 2, 0, 1, 2)));
    CHECK(visits(it, 1, 2, LMMC_DIMS(0, 0, 0, 1, 1, 1)));
    CHECK(visits(it, 7, 2, LMMC_DIMS(2, 1, 0, 2, 1, 0)));
    lmmc_tensor_destroy(&row);
    lmmc_tensor_destroy(&column);
}

TEST(every_range_is_its_part_of_the_whole_walk) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(3, 4, 5));
    for (int axis = 0; axis < 3; axis++) OK(lmmc_tensor_slice(&t, axis, 1, INT64_MAX, 1, &t));
    OK(lmmc_tensor_transpose(&t, 0, 2, &t));
    for (int order = LMMC_ORDER_ROW_MAJOR; order <= LMMC_ORDER_MEMORY; order++) {
        lmmc_iter_t it = over(&t, order);
        visit_t whole = visit(it, 0);
        for (int begin = 0; begin <= 24; begin++) {
            for (int end = begin; end <= 24; end++) {
                OK(lmmc_iter_range(&it, begin, end));
                visit_t part = visit(it, 0);
                CHECK(part.count == end - begin);
                CHECK(!memcmp(part.values, whole.values + begin, part.count * sizeof(int32_t)));
                lmmc_iter_next(&it); /* the next range must not mind a walk under way */
            }
        }
    }
    lmmc_tensor_destroy(&t);
}

TEST(positions_pass_32_bits) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(3));
    OK(lmmc_tensor_expand(&t, LMMC_DIMS(INT64_C(1) << 40, 3), &t));
    lmmc_iter_t it = over(&t, LMMC_ORDER_ROW_MAJOR);
    OK(lmmc_iter_range(&it, it.size - 4, it.size));
    CHECK(visits(it, 0, 2, LMMC_DIMS(2, 0, 1, 2)));
    lmmc_tensor_destroy(&t);
}

TEST(bad_arguments_are_refused) {
    lmmc_tensor_t a = counting(LMMC_INT32, LMMC_DIMS(2)), b = counting(LMMC_INT32, LMMC_DIMS(3));
    const lmmc_tensor_t *operands[] = {&a, &b};
    lmmc_iter_t it = over(&a, LMMC_ORDER_MEMORY);
    FAILS(DIMENSION_MISMATCH, it, lmmc_iter_init(operands, 2, LMMC_ORDER_MEMORY, &it));
    FAILS(INVALID_ARGUMENT, it, lmmc_iter_init(operands, 0, LMMC_ORDER_MEMORY, &it));
    FAILS(INVALID_ARGUMENT, it, lmmc_iter_init(operands, 9, LMMC_ORDER_MEMORY, &it));
    FAILS(INVALID_ARGUMENT, it, lmmc_iter_init(operands, 1, 2, &it));
    FAILS(INVALID_ARGUMENT, it, lmmc_iter_init(NULL, 1, LMMC_ORDER_MEMORY, &it));
    FAILS(INDEX_OUT_OF_BOUNDS, it, lmmc_iter_range(&it, -1, 1));
    FAILS(INDEX_OUT_OF_BOUNDS, it, lmmc_iter_range(&it, 1, 0));
    FAILS(INDEX_OUT_OF_BOUNDS, it, lmmc_iter_range(&it, 0, 3));
    FAILS(INVALID_ARGUMENT, it, lmmc_iter_range(NULL, 0, 0));
    CHECK(!lmmc_iter_next(NULL) && !lmmc_iter_next(&(lmmc_iter_t){0}));

    OK(lmmc_tensor_as_strided(&a, LMMC_DIMS(INT64_C(1) << 40), LMMC_DIMS(0), 0, &a));
    OK(lmmc_tensor_as_strided(&b, LMMC_DIMS(INT64_C(1) << 40, 1), LMMC_DIMS(0, 0), 0, &b));
    FAILS(INVALID_ARGUMENT, it, lmmc_iter_init(operands, 2, LMMC_ORDER_MEMORY, &it));
    lmmc_tensor_destroy(&a);
    lmmc_tensor_destroy(&b);
}

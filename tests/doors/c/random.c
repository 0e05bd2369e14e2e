#include "trials.h"

#include <math.h>

/* NumPy's np.random.Generator(np.random.PCG64(seed)).random(). */
TEST(the_stream_is_pcg64) {
    lmmc_generator_t generator = lmmc_generator(42), copy = generator;
    lmmc_tensor_t x;
    OK(lmmc_rand(&generator, LMMC_FLOAT64, LMMC_DIMS(1), &x));
    HOLDS(x, 0.7739560485559633);
    lmmc_tensor_destroy(&x);
    OK(lmmc_rand(&generator, LMMC_FLOAT64, LMMC_DIMS(), &x));
    HOLDS(x, 0.4388784397520523);
    lmmc_tensor_destroy(&x);
    OK(lmmc_rand(&copy, LMMC_FLOAT64, LMMC_DIMS(2), &x));
    HOLDS(x, 0.7739560485559633, 0.4388784397520523);
    lmmc_tensor_destroy(&x);
}

TEST(distributions) {
    enum { COUNT = 40000 };
    lmmc_generator_t generator = lmmc_generator(0);
    lmmc_tensor_t x, order;
    OK(lmmc_randn(&generator, LMMC_FLOAT32, LMMC_DIMS(COUNT), &x));
    double sum = 0, squares = 0;
    for (float *p = x.data; p < (float *)x.data + COUNT; p++) sum += *p, squares += *p * *p;
    CHECK(fabs(sum / COUNT) < 0.02 && fabs(squares / COUNT - 1) < 0.03);
    lmmc_tensor_destroy(&x);

    int seen[3] = {0};
    OK(lmmc_randint(&generator, -1, 2, LMMC_DIMS(COUNT), &x));
    for (int64_t *p = x.data; p < (int64_t *)x.data + COUNT; p++) seen[*p + 1]++;
    for (int i = 0; i < 3; i++) CHECK(abs(3 * seen[i] - COUNT) < 1200);
    lmmc_tensor_destroy(&x);

    OK(lmmc_randperm(&generator, 5, &x));
    OK(lmmc_bincount(&x, NULL, 5, &order));
    HOLDS(order, 1, 1, 1, 1, 1);
    lmmc_tensor_destroy(&x), lmmc_tensor_destroy(&order);
}

TEST(a_refusal_draws_nothing) {
    lmmc_generator_t g = lmmc_generator(1);
    FAILS(UNSUPPORTED_DTYPE, g, lmmc_rand(&g, LMMC_INT32, LMMC_DIMS(2), &out.tensor));
    FAILS(INVALID_ARGUMENT, g, lmmc_randn(&g, LMMC_FLOAT32, LMMC_DIMS(2), NULL));
    FAILS(INVALID_ARGUMENT, g, lmmc_randint(&g, 3, 3, LMMC_DIMS(2), &out.tensor));
    FAILS(INVALID_ARGUMENT, g, lmmc_randperm(&g, -1, &out.tensor));
    FAILS(INVALID_ARGUMENT, g, lmmc_randperm(NULL, 1, &out.tensor));
    SURVIVES_MAKING(lmmc_rand, &g, LMMC_COMPLEX64, LMMC_DIMS(3));
    SURVIVES_MAKING(lmmc_randn, &g, LMMC_FLOAT64, LMMC_DIMS(3));
    SURVIVES_MAKING(lmmc_randint, &g, INT64_MIN, INT64_MAX, LMMC_DIMS(3));
    SURVIVES_MAKING(lmmc_randperm, &g, 3);
}

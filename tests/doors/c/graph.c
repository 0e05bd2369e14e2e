/* Only Python can build a graph, so the Cython door's tests run real ones. */
#include "check.h"

TEST(a_null_graph_is_refused) {
    lmmc_tensor_t out = garbage();
    CHECK(lmmc_graph_input_count(NULL) == 0 && lmmc_graph_output_count(NULL) == 0);
    FAILS(INVALID_ARGUMENT, out, lmmc_graph_run(NULL, NULL, 0, &out, 1));
    lmmc_graph_release(NULL);
}

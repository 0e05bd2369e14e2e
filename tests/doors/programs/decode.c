/* decode GRAPH COUNT TOKEN...: feeds the tokens in turn, and prints the likeliest that follow. */
#include <lmmc/lmmc.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int64_t token, position, given = argc - 3;
    lmmc_graph_t *graph = NULL;
    lmmc_tensor_t inputs[2], next;
    int failed = lmmc_graph_load(argv[1], &graph) ||
                 lmmc_tensor_wrap(LMMC_INT64, LMMC_DIMS(1), NULL, &token, 0, &inputs[0]) ||
                 lmmc_tensor_wrap(LMMC_INT64, LMMC_DIMS(1), NULL, &position, 0, &inputs[1]);
    for (position = 0; !failed && position < given + atol(argv[2]) - 1; position++) {
        if (position < given) token = atol(argv[3 + position]);
        failed = lmmc_graph_run(graph, (const lmmc_tensor_t *[]){inputs, inputs + 1}, 2, &next, 1);
        if (failed) break;
        token = *(int64_t *)next.data;
        if (position >= given - 1) printf("%ld\n", (long)token);
        lmmc_tensor_destroy(&next);
    }
    if (failed) fputs(lmmc_last_error(), stderr);
    lmmc_graph_release(graph);
    return failed;
}

/* Prints the embedding of a sentence's tokens, by the graph that ../minilm.py saves:
 *     cc embed.c $(python -m lmmc --cflags --libs) -o embed
 *     ./embed minilm.safetensors 101 7592 2088 102 */
#include <lmmc/lmmc.h>
#include <stdlib.h>

enum { SHORTEST = 16, LONGEST = 256 };

int main(int argc, char **argv) {
    if (argc < 3 || argc - 2 > LONGEST) return fputs("usage: embed GRAPH TOKEN...\n", stderr), 2;
    int64_t ids[LONGEST] = {0}, length = SHORTEST;
    for (int i = 2; i < argc; i++) ids[i - 2] = atol(argv[i]);
    while (length < argc - 2) length *= 2;

    lmmc_graph_t *graph = NULL;
    lmmc_tensor_t tokens, embedding = {0};
    const int failed = lmmc_graph_load(argv[1], &graph) ||
                       lmmc_tensor_wrap(LMMC_INT64, LMMC_DIMS(length), NULL, ids, 0, &tokens) ||
                       lmmc_graph_run(graph, (const lmmc_tensor_t *[]){&tokens}, 1, &embedding, 1);
    if (failed) fprintf(stderr, "%s\n", lmmc_last_error());
    for (int i = 0; i < lmmc_tensor_numel(&embedding); i++)
        printf("%.9g\n", ((float *)embedding.data)[i]);
    lmmc_tensor_destroy(&embedding);
    lmmc_graph_release(graph);
    return failed;
}

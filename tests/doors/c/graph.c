/* A graph file written by hand, as the manual describes one. */
#include "scratch.h"
#include "trials.h"

#include <pthread.h>

/* Adds its input's sum to a total that it keeps, and gives its input times 2 plus the weights. */
#define GRAPH                                                                                      \
    "{\"buffers\":[[\"input\",%d],[\"weights\",\"w\"],[\"fused\",%d],[\"result\",%d],"             \
    "[\"temporary\",8,0],[\"weights\",\"total\"]],"                                                \
    "\"views\":[[0,0,\"int64\",[%d],[1]],[1,0,\"int64\",[%d],[1]],[2,0,\"int64\",[%d],[1]],"       \
    "[3,0,\"int64\",[%d],[1]],[4,0,\"int64\",[],[]],[5,0,\"int64\",[],[]]],"                       \
    "\"inputs\":[0],\"outputs\":[3,5],\"steps\":["                                                 \
    "[\"call\",\"mul\",1,[2,0,[\"int64\",[2,0]]],{}],[\"call\",\"add\",0,[3,2,1],{}],"             \
    "[\"call\",\"sum\",0,[4,0],{\"axes\":1}]%s]}"

static void save_graphs(int first, int second, bool keeps_total) {
    const char *last = keeps_total ? ",[\"call\",\"add\",0,[5,5,4],{}]" : "";
    char text[2048], *end = text + sprintf(text, "{\"version\":1,\"graphs\":[");
    for (int i = 0, n = first; i < 2; i++, n = second) {
        end += sprintf(end, GRAPH, 8 * n, 8 * n, 8 * n, n, n, n, n, last);
        end += sprintf(end, i ? "]}" : ",");
    }
    lmmc_tensor_t w = counting(LMMC_INT64, LMMC_DIMS(3)), total = counting(LMMC_INT64, LMMC_DIMS());
    OK(lmmc_save_many("g", (const char *[]){"w", "total"}, (const lmmc_tensor_t *[]){&w, &total}, 2,
                      (const char *[]){"lmmc.graph", text, NULL}));
    lmmc_tensor_destroy(&w), lmmc_tensor_destroy(&total);
}

static lmmc_status_t run(const lmmc_graph_t *graph, const lmmc_tensor_t *x, lmmc_tensor_t *y) {
    return lmmc_graph_run(graph, &x, 1, y, 2);
}

TEST(a_run_picks_its_graph_and_all_share_the_state) {
    lmmc_tensor_t x = counting(LMMC_INT64, LMMC_DIMS(4)), part, results[2] = {{0}};
    lmmc_graph_t *graph;
    save_graphs(2, 3, true);
    for (int load = 0; load < 2; load++) { /* the second finds the file as it was */
        OK(lmmc_graph_load("g", &graph));
        CHECK(lmmc_graph_input_count(graph) == 1 && lmmc_graph_output_count(graph) == 2);
        FAILS(DIMENSION_MISMATCH, results, run(graph, &x, results));
        part = lmmc_tensor_sliced(&x, 0, 1, 4, 1);
        OK(run(graph, &part, results));
        HOLDS(results[0], 2, 5, 8);
        lmmc_tensor_destroy(&results[0]), lmmc_tensor_destroy(&results[1]);
        part = lmmc_tensor_sliced(&x, 0, 1, 4, 2);
        OK(run(graph, &part, results));
        lmmc_graph_release(graph);
        HOLDS(results[0], 2, 7);
        HOLDS(results[1], 10);
        lmmc_tensor_destroy(&results[0]), lmmc_tensor_destroy(&results[1]);
    }
    lmmc_tensor_destroy(&x);
}

static void *run_often(void *graph) {
    lmmc_tensor_t x = counting(LMMC_INT64, LMMC_DIMS(3)), results[2];
    for (int i = 0; i < 200; i++) {
        OK(run(graph, &x, results));
        HOLDS(results[0], 0, 3, 6);
        lmmc_tensor_destroy(&results[0]), lmmc_tensor_destroy(&results[1]);
    }
    lmmc_tensor_destroy(&x);
    return NULL;
}

TEST(threads_share_a_graph) {
    lmmc_graph_t *graph;
    pthread_t other;
    save_graphs(2, 3, false);
    OK(lmmc_graph_load("g", &graph));
    CHECK(!pthread_create(&other, NULL, run_often, graph));
    run_often(graph);
    pthread_join(other, NULL);
    lmmc_graph_release(graph);
}

TEST(allocations_fail_in_turn) {
    lmmc_tensor_t *x = watched(counting(LMMC_INT64, LMMC_DIMS(3))), results[2];
    lmmc_graph_t *graph;
    SURVIVES(lmmc_graph_load("g", &graph));
    SURVIVES(lmmc_graph_run(graph, (const lmmc_tensor_t *[]){x}, 1, results, 2));
    lmmc_tensor_destroy(&results[0]), lmmc_tensor_destroy(&results[1]);
    lmmc_graph_release(graph);
    keep_operands(0);
}

TEST(refusals) {
    lmmc_tensor_t result = garbage();
    lmmc_graph_t *graph = NULL;
    save_graphs(2, 4, true);
    FAILS(INVALID_ARGUMENT, graph, lmmc_graph_load("g", &graph));
    CHECK(says("graph_load: 'g': graph 1: views[1]: it leaves its buffer") && !remove("g"));
    FAILS(IO_ERROR, graph, lmmc_graph_load("g", &graph));
    FAILS(INVALID_ARGUMENT, graph, lmmc_graph_load(NULL, &graph));
    CHECK(lmmc_graph_input_count(NULL) == 0 && lmmc_graph_output_count(NULL) == 0);
    FAILS(INVALID_ARGUMENT, result, lmmc_graph_run(NULL, NULL, 0, &result, 1));
    lmmc_graph_release(NULL);
}

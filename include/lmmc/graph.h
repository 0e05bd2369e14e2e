/* Running a compiled graph. */
#ifndef LMMC_GRAPH_H
#define LMMC_GRAPH_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* A graph is built in Python, and reaches C through a file or lmmc_graph_from_object. */
typedef struct lmmc_graph_t lmmc_graph_t;

/* Maps a file that lmmc.save_graph wrote, and checks all of it. The file may have graphs for
 * several shapes, of which each run takes the one that fits. What the function wrote in captured
 * tensors, such as a cache, lasts from run to run. Each load has its own, and the file is never
 * changed. Errors are as in io.h. */
LMMC_API lmmc_status_t lmmc_graph_load(const char *path, lmmc_graph_t **out);

/* How many tensors a run takes and gives: those of the Python call, depth first. 0 for null. */
LMMC_API int64_t lmmc_graph_input_count(const lmmc_graph_t *graph);
LMMC_API int64_t lmmc_graph_output_count(const lmmc_graph_t *graph);

/* Any number of threads may run one graph at once, without the GIL; only its opaque steps take
 * that. But order the runs of one that writes captured tensors. The inputs must have the traced
 * shapes and dtypes. The outputs are owning, and untouched after a failure; what earlier steps
 * wrote in place stays written. */
LMMC_API lmmc_status_t lmmc_graph_run(const lmmc_graph_t *graph, const lmmc_tensor_t *const *inputs,
                                      int64_t input_count, lmmc_tensor_t *outputs,
                                      int64_t output_count);

/* Gives up a count, on any thread. Accepts null. */
LMMC_API void lmmc_graph_release(lmmc_graph_t *graph);

LMMC_END_DECLS

#endif

/* The largest block that this thread may allocate while it runs a graph from a file. */
#ifndef LMMC_BUDGET_H
#define LMMC_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

enum { LEAST_BUDGET = 1 << 30 }; /* so that a smaller block need not ask */

/* 0 stands for none. Setting one fails if there is no memory. */
int64_t thread_budget(void);
bool set_thread_budget(int64_t bytes);

#endif

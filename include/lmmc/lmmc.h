/* lmmc's C interface. Build with: cc main.c $(python -m lmmc --cflags --libs)
 *
 * A function that fails returns a status, sets lmmc_last_error() and leaves its outputs untouched.
 * Nothing aborts, and only lmmc_print prints. Any thread may call any function. Names that start
 * with lmmc_private_ are no part of the interface. */
#ifndef LMMC_H
#define LMMC_H

#include "contract.h"
#include "conv.h"
#include "dims.h"
#include "dtype.h"
#include "element.h"
#include "exchange.h"
#include "fft.h"
#include "float64.h"
#include "gather.h"
#include "graph.h"
#include "index.h"
#include "io.h"
#include "iter.h"
#include "join.h"
#include "kernel.h"
#include "linalg.h"
#include "memory.h"
#include "nn.h"
#include "ops.h"
#include "order.h"
#include "quantized.h"
#include "random.h"
#include "ranges.h"
#include "runtime.h"
#include "scan.h"
#include "sparse.h"
#include "statistics.h"
#include "status.h"
#include "tensor.h"
#include "version.h"
#include "view.h"

#endif

#include "kernels.h"
#include "loop.h"

const layer_kernels_t KERNEL(layer_kernels) = {0};

#include "kernels.h"
#include "loop.h"

const window_kernels_t KERNEL(window_kernels) = {0};

#include "kernels.h"
#include "loop.h"

const quantized_kernels_t KERNEL(quantized_kernels) = {0};

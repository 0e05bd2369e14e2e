#include "kernels.h"
#include "loop.h"

const scanner_t KERNEL(scanner) = {0};

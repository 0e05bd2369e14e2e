#include "kernels.h"
#include "loop.h"

const gatherer_t KERNEL(gatherer) = {0};

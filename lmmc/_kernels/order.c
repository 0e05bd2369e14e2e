#include "kernels.h"
#include "loop.h"

const orderer_t KERNEL(orderer) = {0};

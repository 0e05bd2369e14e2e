/* The headers that functions.h includes once per precision. Each builds on those before it. */
#include "primitives.h"

#include "exp_log.h"
#include "sin_cos.h"

#include "activations.h"

/* The headers that functions.h includes once per precision. Each builds on the groups before it. */
#include "primitives.h"

#include "pairs.h"

#include "circular.h"
#include "exp.h"
#include "polar.h"

#include "log.h"

#include "activations.h"
#include "erf.h"
#include "hyperbolic.h"
#include "pow.h"

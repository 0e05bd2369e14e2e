/* The LMMC maths library's name for the header with its tensors of rank 3. */
#include "float64.h"

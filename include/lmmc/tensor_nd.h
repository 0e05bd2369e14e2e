/* The LMMC maths library's name for the header with its tensors of any rank. */
#include "float64.h"

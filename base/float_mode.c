#include "float_mode.h"

#include <fenv.h>
#include <float.h>

enum { ROUNDING_SHIFT = 2, TRAPS_SHIFT = 6 };

// Found by arithmetic, since fegetround() need not look at the vector unit's mode.
int floating_point_mode(void) {
    int traps = fegetexcept();
#ifdef __x86_64__
    traps |= (int)(~__builtin_ia32_stmxcsr() >> 7 & FE_ALL_EXCEPT);
#endif
    if (traps > 0) {
        return traps << TRAPS_SHIFT;
    }
    volatile double least = DBL_MIN;
    volatile double subnormal = DBL_TRUE_MIN;
    volatile double small = 0x1p-60;
    volatile double halved = least / 2;
    int rounding = (1 + small > 1) | (1 - small < 1) << 1 | (-1 + small > -1) << 2;
    return (halved == 0 ? FLUSHES_RESULTS : 0) | (subnormal == 0 ? FLUSHES_OPERANDS : 0) |
           rounding << ROUNDING_SHIFT;
}

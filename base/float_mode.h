#ifndef BASE_FLOAT_MODE_H
#define BASE_FLOAT_MODE_H

enum { FLUSHES_RESULTS = 1, FLUSHES_OPERANDS = 2, FLUSHES_SUBNORMALS = FLUSHES_RESULTS | FLUSHES_OPERANDS };

// A number that differs between floating-point modes: subnormals, rounding and traps. The default mode's is
// 0.
int floating_point_mode(void);

#endif

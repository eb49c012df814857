// A failure on a simple shape as a C program, which needs nothing but the kernel.
#ifndef SUITES_TRIAGE_C_TEST_H
#define SUITES_TRIAGE_C_TEST_H

#include "suites/verify/judging.h"

bool has_c_test(const verify_config *e, const finding *f);

// The program prints "wrong" and returns 1 if the kernel still has the fault.
void write_c_test(FILE *c, const verify_config *e, const finding *f);

#endif

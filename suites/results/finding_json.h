// A finding in a result file, and the names that such files use.
#ifndef SUITES_RESULTS_FINDING_JSON_H
#define SUITES_RESULTS_FINDING_JSON_H

#include "finding.h"
#include "formats/results/schema.h"

// No finding is written as null. A report reads only the error, and so need not know the shape or the family.
extern const value_type FINDING_TYPE;

// Enumerations of rg_kind, of sources and of `fault`.
extern const value_type KIND_TYPE, SOURCE_TYPE, FAULT_TYPE;

const char *name_of_fault(int kind);

#endif

// The instruction set that queries run on. The widest one that the processor has is chosen at start-up.
#ifndef RAYGAUGE_ISA_H
#define RAYGAUGE_ISA_H

#include <raygauge/ray.h>

typedef enum rg_isa {
    RG_ISA_BASELINE, // SSE2 on x86-64, NEON on 64-bit Arm.
    RG_ISA_AVX2,
    RG_ISA_AVX512,
    RG_ISA_COUNT
} rg_isa;

RG_API const char *rg_isa_name(rg_isa isa);
RG_API rg_isa rg_get_isa(void);

// Overrides the choice, for tests and timings. Returns false if this processor or build lacks the set.
// No query may run on another thread meanwhile.
RG_API bool rg_set_isa(rg_isa isa);

#endif

#include "study.h"

#include "claims.h"
#include "times.h"

study run_study(void) {
    study s = {0};
    add_claim_figures(&s);
    add_timed_figures(&s);
    return s;
}

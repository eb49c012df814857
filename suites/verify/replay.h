// Rays that come from files: the user's own, with or without their answers, and the corpus of past failures.
#ifndef SUITES_VERIFY_REPLAY_H
#define SUITES_VERIFY_REPLAY_H

#include "plan.h"

bool examine_input(const verify_plan *plan, results *r, problem *why);

// Each NAME.json in the folder goes with NAME.csv. Cases that the plan leaves out are skipped.
bool examine_corpus(const verify_plan *plan, results *r, problem *why);

#endif

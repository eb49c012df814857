#ifndef SUBJECTS_PLUGINS_VALUES_H
#define SUBJECTS_PLUGINS_VALUES_H

#include "plugin.h"

// Gives the subject its own shape, for a plug-in that has a value function.
bool define_value(subject *s, problem *why);

#endif

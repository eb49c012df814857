// The back ends for sources in C and C++, and for shared objects. See back_end.
#ifndef SUBJECTS_COMPILED_COMPILED_H
#define SUBJECTS_COMPILED_COMPILED_H

#include "subjects/plugins/plugin.h"

// With $CC or $CXX and the flags.
bool compile_plugin(plugin *p, const char *path, const compilation *how, problem *why);
bool take_object(plugin *p, const char *path, const compilation *how, problem *why);
bool load_object(plugin *p, problem *why);
void define_object(subject *s);

#endif

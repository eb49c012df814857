// Opening a kernel by its name or its file, with the back end that takes it.
#ifndef SUBJECTS_BACK_ENDS_H
#define SUBJECTS_BACK_ENDS_H

#include "plugins/plugin.h"

// The compilation may be null.
subject *open_subject(const char *name, const compilation *how, problem *why);
void close_subject(subject *s);

// The kernels that need no file and no device. The list ends with null.
const char *const *kernel_names(void);

// By its own name.
const back_end *find_back_end(const char *name);

#endif

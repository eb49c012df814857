// A plug-in runs in a process of its own, so that whatever it does there cannot reach the oracle or the
// results. The process is this program again, started with the argument HOST_COMMAND.
#ifndef SUBJECTS_HOST_H
#define SUBJECTS_HOST_H

#include "plugin.h"
#include "subjects/block.h"

#define HOST_COMMAND "kernel-host"

// The other process's main function. It is false if the process was not started as a host.
bool serve_plugin(const back_end *(*find_back_end)(const char *name));

typedef struct host host;

// Loads the plug-in there, and fills in `found` unless that is null.
host *start_host(const plugin *p, inventory *found, problem *why);
void stop_host(host *h);

// Returns how many blocks were answered. If that is not all, the host must be stopped, and `what` says why.
size_t run_in_host(host *h, const query *q, block *blocks, size_t count, incident *what);

#endif

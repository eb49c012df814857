// Writes to standard error, now and then, once a run has gone on for a while.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

void show_progress(double share_done);
void end_progress(void);

#endif

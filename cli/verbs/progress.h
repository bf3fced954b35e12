/* A bar on standard error, if that is a terminal and the fit turns out to be long. */
#ifndef CLI_VERBS_PROGRESS_H
#define CLI_VERBS_PROGRESS_H

#include "base/common.h"

typedef struct progress_bar {
    gint64 next_draw; /* on GLib's monotonic clock */
    bool drawn;
} progress_bar;

void progress_begin(progress_bar *bar, ica_ctx *ctx);

/* Wipes the bar off its line. */
void progress_end(progress_bar *bar, ica_ctx *ctx);

#endif

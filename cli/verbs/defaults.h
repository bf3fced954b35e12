/* The options whose defaults the command decides by the data's size. */
#ifndef CLI_VERBS_DEFAULTS_H
#define CLI_VERBS_DEFAULTS_H

#include "verbs/method.h"

/* Sets `restarts`, unless it was given, for a rotation of as many components as `base` has. Leaves
 * `*starts` at 0 where the rotation has none, or they make a consensus, or a word stands for their
 * number. */
ica_status choose_starts(const cli_arguments *arguments, cli_method method, const ica_model *base,
                         int64_t rows, int64_t *starts);

/* The folds that are cheap enough to run unasked; 0 if there are none, or --folds was given. */
int64_t default_folds(const cli_arguments *arguments, cli_method method, int64_t rows,
                      int64_t columns);

#endif

/* What the command can be asked to do. */
#ifndef CLI_VERBS_VERBS_H
#define CLI_VERBS_VERBS_H

#include "verbs/arguments.h"

[[nodiscard]] bool run_fit(const cli_arguments *arguments, GError **error);
[[nodiscard]] bool run_apply(const cli_arguments *arguments, GError **error);
[[nodiscard]] bool run_show(const cli_arguments *arguments, GError **error);

#endif

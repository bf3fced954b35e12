/* A file that takes the place of an older one only once it is complete. One at a time. */
#ifndef CLI_WRITING_OUTPUT_H
#define CLI_WRITING_OUTPUT_H

#include "base/common.h"

#include <stdio.h>

typedef struct cli_output {
    const char *name; /* for messages */
    FILE *stream;
    char *target, *temporary; /* nullptr when writing to a terminal, pipe or device */
} cli_output;

/* A path of nullptr or "-" is standard output. It refuses to replace any of `inputs`, which end in
 * nullptr. */
[[nodiscard]] bool output_open(cli_output *output, const char *path, char *const *inputs,
                               GError **error);

/* Reports the failed write that errno describes. */
[[nodiscard]] bool output_fail(const cli_output *output, GError **error);

[[nodiscard]] bool output_commit(cli_output *output, GError **error);

/* Discards whatever was not committed. */
void output_clear(cli_output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_output, output_clear)

#endif

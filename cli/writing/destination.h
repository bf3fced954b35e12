/* Writes results in the format that the output's name says. */
#ifndef CLI_WRITING_DESTINATION_H
#define CLI_WRITING_DESTINATION_H

#include "writing/audio.h"

/* Refuses a name that promises a format which is not written. A path of nullptr is standard output.
 */
[[nodiscard]] bool destination_check(const char *path, GError **error);

typedef struct cli_destination {
    const char *path;
    char *const *inputs; /* the files not to replace, ended by nullptr */
    const GArray *audio; /* the audio files that the results come from, or nullptr */
    cli_level level;
} cli_destination;

/* The path must have passed destination_check(). */
[[nodiscard]] bool destination_write(const cli_destination *to, const cli_results *results,
                                     GError **error);

#endif

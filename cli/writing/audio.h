/* Writes results as a recording. */
#ifndef CLI_WRITING_AUDIO_H
#define CLI_WRITING_AUDIO_H

#include "reading/audio.h"
#include "writing/output.h"
#include "writing/results.h"

typedef enum cli_level {
    LEVEL_EACH_CHANNEL, /* sources have no level of their own, so each is brought near full scale */
    LEVEL_KEPT          /* unless it would clip; then all channels are lowered together */
} cli_level;

/* The format in which to write `container`, given the audio files that the results come from. */
[[nodiscard]] bool choose_audio_format(const cli_results *results, int container,
                                       const GArray *sources, SF_INFO *format, GError **error);

[[nodiscard]] bool write_audio(const cli_results *results, SF_INFO format, cli_level level,
                               cli_output *output, GError **error);

#endif

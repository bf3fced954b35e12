/* An audio file being written, whose every failed write is reported. */
#ifndef CLI_WRITING_AUDIO_SINK_H
#define CLI_WRITING_AUDIO_SINK_H

#include "writing/output.h"

#include <sndfile.h>

typedef struct audio_sink {
    const cli_output *output;
    SNDFILE *file;
    int failure; /* the errno of the first write that failed, or 0 */
} audio_sink;

/* The sink must stay where it is until it is closed, which it needs only if this succeeds. */
[[nodiscard]] bool audio_sink_open(audio_sink *sink, const cli_output *output, SF_INFO format,
                                   GError **error);
[[nodiscard]] bool audio_sink_write(const audio_sink *sink, const double *samples, int64_t frames,
                                    GError **error);
[[nodiscard]] bool audio_sink_close(audio_sink *sink, GError **error);

#endif

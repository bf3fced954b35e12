/* Writes rows that are computed a block at a time, as CSV or as audio. */
#ifndef CLI_WRITER_H
#define CLI_WRITER_H

#include "audio.h"
#include "output.h"

typedef struct cli_results {
    GPtrArray *names; /* one for each column */
    int64_t rows;

    /* Fills `block->rows` rows from number `first` on, with NaN in those that have no result. */
    bool (*compute)(void *user, int64_t first, cli_dataset *block, GError **error);
    void *user;
} cli_results;

bool write_table(const cli_results *results, cli_output *output, GError **error);

typedef enum cli_level {
    LEVEL_EACH_CHANNEL, /* sources have no level of their own, so each is brought near full scale */
    LEVEL_KEPT          /* unless it would clip; then all channels are lowered together */
} cli_level;

/* The format in which to write `container`, given the recording that the results come from. */
bool choose_audio_format(const cli_results *results, int container, const SF_INFO *source,
                         SF_INFO *format, GError **error);

bool write_audio(const cli_results *results, SF_INFO format, cli_level level, cli_output *output,
                 GError **error);

#endif

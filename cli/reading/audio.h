/* Audio, through libsndfile. A frame is a row, and the columns are the channels of one file after
 * those of another. */
#ifndef CLI_READING_AUDIO_H
#define CLI_READING_AUDIO_H

#include "data/dataset.h"
#include "reading/heading.h"

#include <sndfile.h>

typedef struct audio_file {
    const char *path;
    SNDFILE *handle;
    SF_INFO info;
    guint first_channel; /* among those of all the files */
} audio_file;

/* An empty array of audio_file that closes them. */
GArray *audio_files_new(void);

/* Appends a file, and a heading for each of its channels. */
[[nodiscard]] bool audio_open(GArray *files, const char *path, GArray *headings, GError **error);

/* Fills `data`, and each column's count of samples that are not finite. */
[[nodiscard]] bool audio_read(const GArray *files, bool as_is, GPtrArray *columns,
                              cli_dataset *data, GError **error);

#endif

/* Recordings, through libsndfile. A frame is a row, and a channel is a column. */
#ifndef CLI_READING_AUDIO_H
#define CLI_READING_AUDIO_H

#include "data/dataset.h"

#include <sndfile.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SNDFILE, sf_close)

/* libsndfile's number for the container that a file's extension names; 0 if it names none. */
int audio_container(const char *path);

/* Fills `data`, and each column's count of samples that are not finite. */
[[nodiscard]] bool audio_read(SNDFILE *file, const SF_INFO *info, GPtrArray *columns,
                              cli_dataset *data, GError **error);

#endif

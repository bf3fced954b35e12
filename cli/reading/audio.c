#include "reading/audio.h"

#include <math.h>
#include <string.h>

constexpr int BLOCK_FRAMES = 1024;

int audio_container(const char *path)
{
    static const struct {
        const char *extension;
        int container;
    } known[] = {{".wav", SF_FORMAT_WAV},   {".flac", SF_FORMAT_FLAC}, {".aiff", SF_FORMAT_AIFF},
                 {".aif", SF_FORMAT_AIFF},  {".caf", SF_FORMAT_CAF},   {".w64", SF_FORMAT_W64},
                 {".rf64", SF_FORMAT_RF64}, {".au", SF_FORMAT_AU},     {".ogg", SF_FORMAT_OGG},
                 {".opus", SF_FORMAT_OGG},  {".mp3", SF_FORMAT_MPEG}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(known); i++)
        if (g_ascii_strcasecmp(extension, known[i].extension) == 0)
            return known[i].container;
    return 0;
}

static void append_frame(const double *frame, GPtrArray *columns, cli_dataset *data)
{
    double *row = data->values + data->rows++ * data->width;
    for (guint i = 0; i < columns->len; i++) {
        cli_column *column = columns->pdata[i];
        row[i] = isfinite(frame[column->position]) ? frame[column->position] : NAN;
        if (isnan(row[i]) && column->missing++ == 0)
            column->first_missing = data->rows;
    }
}

/* Room grows with the frames that arrive, since a header may claim any number. */
bool audio_read(SNDFILE *file, const SF_INFO *info, GPtrArray *columns, cli_dataset *data,
                GError **error)
{
    g_auto(cli_dataset) block = {.width = info->channels};
    if (!dataset_reserve(&block, BLOCK_FRAMES, error))
        return false;
    int64_t capacity = 0;
    while ((block.rows = sf_readf_double(file, block.values, BLOCK_FRAMES)) > 0) {
        if (data->rows + block.rows > capacity) {
            capacity += capacity / 2 + BLOCK_FRAMES;
            if (!dataset_reserve(data, capacity, error))
                return false;
        }
        for (int64_t frame = 0; frame < block.rows; frame++)
            append_frame(block.values + frame * block.width, columns, data);
    }
    if (sf_error(file) != SF_ERR_NO_ERROR)
        return FAIL(error, EXIT_DATA, "%s", sf_strerror(file));
    return data->rows > 0 || FAIL(error, EXIT_DATA, "the recording is empty");
}

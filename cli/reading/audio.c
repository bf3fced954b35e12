#include "reading/audio.h"

#include "reading/doubt.h"

#include <math.h>
#include <string.h>

/* A few kilobytes for each channel. */
constexpr int BLOCK_FRAMES = 1024;

/* An MP3 without a header has only an estimate of its length. This is two of its frames. */
constexpr int MP3_SLACK = 2 * 1152;

/* A program that writes to a pipe cannot know the size, and gives one near 2^31 or 2^32. */
static bool is_placeholder(guint64 size)
{
    return size >= G_MAXINT64 || (size <= G_MAXUINT32 && (size & G_MAXINT32) >= 0x7e000000);
}

/* libsndfile shortens a recording to the bytes that are there, and says so only in its log. Many
 * programs overstate the size of the whole file by the 8 bytes of its first header. */
static bool lacks_bytes(SNDFILE *file)
{
    char log[4096] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    g_autoptr(GRegex) sizes = g_regex_new(
        "(?im)^ *(?:(data|SSND|data size)|RIF[FX]|riff size|FORM) *: (\\d+) \\(should be (\\d+)",
        G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(sizes, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        guint64 stated = g_ascii_strtoull(parts[2], nullptr, 10);
        guint64 present = g_ascii_strtoull(parts[3], nullptr, 10);
        if (!is_placeholder(stated) && stated > present + (*parts[1] ? 0 : 8))
            return true;
    }
    return strstr(log, "lacks an end-of-stream");
}

static bool is_cut_short(const audio_file *file, int64_t frames)
{
    int container = file->info.format & SF_FORMAT_TYPEMASK;
    if (!file->info.seekable)
        return false;
    if (file->info.frames == SF_COUNT_MAX)
        return container == SF_FORMAT_OGG;
    return frames + (container == SF_FORMAT_MPEG ? MP3_SLACK : 0) < file->info.frames ||
           lacks_bytes(file->handle);
}

static void close_file(void *entry)
{
    sf_close(((audio_file *)entry)->handle);
}

GArray *audio_files_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(audio_file));
    g_array_set_clear_func(files, close_file);
    return files;
}

bool audio_open(GArray *files, const char *path, GArray *headings, GError **error)
{
    audio_file file = {.path = path, .first_channel = headings->len};
    file.handle = sf_open(path, SFM_READ, &file.info);
    if (!file.handle)
        return FAIL(error, EXIT_DATA,
                    "the recording is damaged, cut short or in another format: %s",
                    sf_strerror(nullptr));
    g_array_append_val(files, file);
    const audio_file *first = &g_array_index(files, audio_file, 0);
    if (file.info.samplerate != first->info.samplerate)
        return FAIL(error, EXIT_DATA, "its sample rate is %d Hz, and %s has %d Hz; resample one",
                    file.info.samplerate, first->path, first->info.samplerate);
    for (int channel = 0; channel < file.info.channels; channel++)
        headings_add(headings, "", "channel", CONTENT_NUMBERS);
    return headings->len <= MAX_COLUMNS ||
           FAIL(error, EXIT_DATA, "the channels are past the limit of %d", MAX_COLUMNS);
}

static void copy_block(const audio_file *file, const cli_dataset *block, int64_t first_row,
                       GPtrArray *columns, cli_dataset *data)
{
    for (guint i = 0; i < columns->len; i++) {
        cli_column *column = columns->pdata[i];
        int64_t channel = (int64_t)column->position - file->first_channel;
        for (int64_t k = 0; channel >= 0 && channel < block->width && k < block->rows; k++) {
            double value = block->values[k * block->width + channel];
            data->values[(first_row + k) * data->width + i] = isfinite(value) ? value : NAN;
            if (!isfinite(value) && column->missing++ == 0)
                column->first_missing = first_row + k + 1;
        }
    }
}

/* Room grows with the frames that arrive, since a header may claim any number. */
static bool read_file(const audio_file *file, GPtrArray *columns, cli_dataset *data,
                      int64_t *capacity, int64_t *frames, GError **error)
{
    g_auto(cli_dataset) block = {.width = file->info.channels};
    if (!dataset_reserve(&block, BLOCK_FRAMES, error))
        return false;
    while ((block.rows = sf_readf_double(file->handle, block.values, BLOCK_FRAMES)) > 0) {
        if (*frames + block.rows > *capacity) {
            *capacity += *capacity / 2 + BLOCK_FRAMES;
            if (!dataset_reserve(data, *capacity, error))
                return false;
        }
        copy_block(file, &block, *frames, columns, data);
        *frames += block.rows;
    }
    return *frames > 0 || FAIL(error, EXIT_DATA, "%s: the recording is empty", file->path);
}

bool audio_read(const GArray *files, bool as_is, GPtrArray *columns, cli_dataset *data,
                GError **error)
{
    int64_t capacity = 0;
    for (guint i = 0; i < files->len; i++) {
        const audio_file *file = &g_array_index(files, audio_file, i);
        int64_t frames = 0;
        if (!read_file(file, columns, data, &capacity, &frames, error))
            return false;
        bool damaged = sf_error(file->handle) != SF_ERR_NO_ERROR;
        if ((damaged || is_cut_short(file, frames)) &&
            !doubt(as_is, error, "%s is cut short%s after %.3f s; copy or record it again",
                   file->path, damaged ? " or damaged" : "",
                   (double)frames / file->info.samplerate))
            return false;
        if (i > 0 && frames != data->rows &&
            !doubt(as_is, error,
                   "%s has %" G_GINT64_FORMAT " frames, and the files before it %" G_GINT64_FORMAT
                   ", so they may not start together; trim them to one length",
                   file->path, frames, data->rows))
            return false;
        data->rows = i > 0 ? MIN(data->rows, frames) : frames;
    }
    return true;
}

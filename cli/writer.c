#include "writer.h"

#include "cell.h"
#include "number.h"
#include "text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { BLOCK_VALUES = 1 << 16 };

/* A player that resamples can overshoot the samples' own peak. */
static const double comfortable_peak = 0.9;

typedef bool (*block_consumer)(void *user, cli_dataset *block, GError **error);

static bool for_each_block(const cli_results *results, block_consumer consume, void *user,
                           GError **error)
{
    g_auto(cli_dataset) block = {.width = results->names->len};
    int64_t capacity = MAX(BLOCK_VALUES / block.width, 1);
    if (!dataset_reserve(&block, capacity, error))
        return false;
    for (int64_t first = 0; first < results->rows; first += capacity) {
        block.rows = MIN(capacity, results->rows - first);
        if (!results->compute(results->user, first, &block, error) || !consume(user, &block, error))
            return false;
    }
    return true;
}

/* An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date. Errors in
 * writing stay on the stream until it is committed. */
static void write_name(const char *name, FILE *stream)
{
    g_autofree char *printable = g_strchug(text_printable(name));
    bool risky = *printable && (strchr("=+-@", *printable) || g_ascii_isdigit(*printable) ||
                                cell_kind_of(printable) == CELL_NUMBER);
    g_autofree char *text = g_strconcat(risky ? "'" : "", printable, NULL);
    if (strpbrk(text, ",;|\""))
        (void)csv_fwrite(stream, text, strlen(text));
    else
        (void)fputs(text, stream);
}

static bool write_rows(void *user, cli_dataset *block, GError **error)
{
    cli_output *output = user;
    int64_t count = block->rows * block->width;
    g_autoptr(GString) text = g_string_sized_new(count * NUMBER_TEXT_BYTES);
    char *end = text->str;
    for (int64_t i = 0; i < count; i++) {
        end = isnan(block->values[i]) ? g_stpcpy(end, "NaN")
                                      : end + number_to_text(block->values[i], end);
        *end++ = (i + 1) % block->width ? ',' : '\n';
    }
    return fwrite(text->str, end - text->str, 1, output->stream) == 1 || output_fail(output, error);
}

bool write_table(const cli_results *results, cli_output *output, GError **error)
{
    for (guint i = 0; i < results->names->len; i++) {
        write_name(results->names->pdata[i], output->stream);
        (void)fputc(i + 1 < results->names->len ? ',' : '\n', output->stream);
    }
    return for_each_block(results, write_rows, output, error);
}

bool choose_audio_format(const cli_results *results, int container, const SF_INFO *source,
                         SF_INFO *format, GError **error)
{
    if (container == SF_FORMAT_OGG || container == SF_FORMAT_MPEG)
        return FAIL(error, EXIT_USAGE,
                    "a lossy format would mix the channels; write .wav or .flac");
    int samples = source->format & SF_FORMAT_SUBMASK, bytes = 2;
    if (samples == SF_FORMAT_PCM_24 || samples == SF_FORMAT_PCM_32 || samples == SF_FORMAT_FLOAT ||
        samples == SF_FORMAT_DOUBLE) {
        samples = container == SF_FORMAT_FLAC ? SF_FORMAT_PCM_24 : samples;
        bytes = samples == SF_FORMAT_PCM_24 ? 3 : samples == SF_FORMAT_DOUBLE ? 8 : 4;
    } else {
        samples = SF_FORMAT_PCM_16;
    }
    *format = (SF_INFO){.samplerate = source->samplerate,
                        .channels = (int)results->names->len,
                        .format = container | samples};
    if (!sf_format_check(format))
        return FAIL(error, EXIT_USAGE, "this audio format cannot hold %d channels",
                    format->channels);
    bool short_sizes =
        container == SF_FORMAT_WAV || container == SF_FORMAT_AIFF || container == SF_FORMAT_AU;
    if (short_sizes && results->rows * format->channels * bytes > UINT32_MAX - UINT16_MAX)
        return FAIL(error, EXIT_USAGE, "this audio format ends at 4 GB; write .w64, .rf64 or .caf");
    return true;
}

typedef struct cli_recorder {
    const cli_output *output;
    SNDFILE *file;
    double *peaks, *gains;
} cli_recorder;

static bool measure_peaks(void *user, cli_dataset *block, GError **error)
{
    (void)error;
    double *peaks = ((cli_recorder *)user)->peaks;
    for (int64_t row = 0; row < block->rows; row++)
        for (int64_t i = 0; i < block->width; i++)
            peaks[i] = fmax(peaks[i], fabs(block->values[row * block->width + i]));
    return true;
}

static void set_gains(cli_recorder *recorder, int channels, cli_level level)
{
    double loudest = 0;
    for (int i = 0; i < channels; i++)
        loudest = fmax(loudest, recorder->peaks[i]);
    if (level == LEVEL_KEPT && loudest > 1)
        note("lowered the level by %.1f dB, so that it does not clip",
             20 * log10(loudest / comfortable_peak));
    for (int i = 0; i < channels; i++) {
        double peak = level == LEVEL_KEPT ? loudest : recorder->peaks[i];
        recorder->gains[i] = peak > (level == LEVEL_KEPT ? 1 : 0) ? comfortable_peak / peak : 1;
    }
}

static bool refuse_audio(const cli_recorder *recorder, GError **error)
{
    return FAIL(error, EXIT_FILE, "cannot write %s: %s", recorder->output->name,
                sf_strerror(recorder->file));
}

static bool write_frames(void *user, cli_dataset *block, GError **error)
{
    const cli_recorder *recorder = user;
    double *value = block->values;
    for (int64_t row = 0; row < block->rows; row++)
        for (int64_t i = 0; i < block->width; i++, value++)
            *value = isnan(*value) ? 0 : *value * recorder->gains[i];
    return sf_writef_double(recorder->file, block->values, block->rows) == block->rows ||
           refuse_audio(recorder, error);
}

/* The results are computed twice, for their peaks and to be written, and so are never all held. */
bool write_audio(const cli_results *results, SF_INFO format, cli_level level, cli_output *output,
                 GError **error)
{
    g_auto(cli_dataset) levels = {.width = format.channels};
    if (!dataset_reserve(&levels, 2, error))
        return false;
    cli_recorder recorder = {output, NULL, levels.values, levels.values + format.channels};
    memset(recorder.peaks, 0, format.channels * sizeof(double));
    if (!for_each_block(results, measure_peaks, &recorder, error))
        return false;
    set_gains(&recorder, format.channels, level);
    g_autoptr(SNDFILE) file = sf_open_fd(fileno(output->stream), SFM_WRITE, &format, SF_FALSE);
    recorder.file = file;
    if (!file)
        return refuse_audio(&recorder, error);
    /* With this, libsndfile scales integers as it does when it reads them, and 1.0 cannot wrap. */
    sf_command(file, SFC_SET_CLIPPING, NULL, SF_TRUE);
    if (!for_each_block(results, write_frames, &recorder, error))
        return false;
    return sf_close(g_steal_pointer(&file)) == 0 || output_fail(output, error);
}

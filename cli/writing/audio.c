#include "writing/audio.h"

#include "base/text.h"
#include "writing/audio_sink.h"

#include <math.h>
#include <string.h>

/* A player that resamples can overshoot the samples' own peak. */
constexpr double TARGET_PEAK = 0.9;

/* libsndfile numbers these formats in order of their precision. */
static int finest_samples(const GArray *files)
{
    int finest = SF_FORMAT_PCM_16;
    for (guint i = 0; i < files->len; i++) {
        int samples = g_array_index(files, audio_file, i).info.format & SF_FORMAT_SUBMASK;
        if (samples == SF_FORMAT_PCM_24 || samples == SF_FORMAT_PCM_32 ||
            samples == SF_FORMAT_FLOAT || samples == SF_FORMAT_DOUBLE)
            finest = MAX(finest, samples);
    }
    return finest;
}

bool choose_audio_format(const cli_results *results, int container, const GArray *sources,
                         SF_INFO *format, GError **error)
{
    if (container == SF_FORMAT_OGG || container == SF_FORMAT_MPEG)
        return FAIL(error, EXIT_USAGE,
                    "a lossy format would mix the channels; write .wav or .flac");
    int samples = finest_samples(sources);
    if (container == SF_FORMAT_FLAC)
        samples = MIN(samples, SF_FORMAT_PCM_24);
    int bytes = samples == SF_FORMAT_PCM_16   ? 2
                : samples == SF_FORMAT_PCM_24 ? 3
                : samples == SF_FORMAT_DOUBLE ? 8
                                              : 4;
    *format = (SF_INFO){.samplerate = g_array_index(sources, audio_file, 0).info.samplerate,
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

typedef struct audio_writer {
    audio_sink sink;
    double *peaks, *gains;
} audio_writer;

static bool measure_peaks(void *user, cli_dataset *block, GError **)
{
    double *peaks = ((audio_writer *)user)->peaks;
    for (int64_t row = 0; row < block->rows; row++)
        for (int64_t i = 0; i < block->width; i++)
            peaks[i] = fmax(peaks[i], fabs(block->values[row * block->width + i]));
    return true;
}

static void set_gains(audio_writer *writer, int channels, cli_level level)
{
    double loudest = 0;
    for (int i = 0; i < channels; i++)
        loudest = fmax(loudest, writer->peaks[i]);
    if (level == LEVEL_KEPT && loudest > 1)
        note("lowered the level by %.1f dB, so that it does not clip",
             20 * log10(loudest / TARGET_PEAK));
    for (int i = 0; i < channels; i++) {
        double peak = level == LEVEL_KEPT ? loudest : writer->peaks[i];
        writer->gains[i] = peak > (level == LEVEL_KEPT ? 1 : 0) ? TARGET_PEAK / peak : 1;
    }
}

static bool write_frames(void *user, cli_dataset *block, GError **error)
{
    const audio_writer *writer = user;
    double *value = block->values;
    for (int64_t row = 0; row < block->rows; row++)
        for (int64_t i = 0; i < block->width; i++, value++)
            *value = isnan(*value) ? 0 : *value * writer->gains[i];
    return audio_sink_write(&writer->sink, block->values, block->rows, error);
}

/* The results are computed twice, for their peaks and to be written, and so are never all held. */
bool write_audio(const cli_results *results, SF_INFO format, cli_level level, cli_output *output,
                 GError **error)
{
    g_auto(cli_dataset) levels = {.width = format.channels};
    if (!dataset_reserve(&levels, 2, error))
        return false;
    audio_writer writer = {{}, levels.values, levels.values + format.channels};
    memset(writer.peaks, 0, format.channels * sizeof(double));
    if (!results_for_each_block(results, measure_peaks, &writer, error))
        return false;
    set_gains(&writer, format.channels, level);
    if (!audio_sink_open(&writer.sink, output, format, error))
        return false;
    bool written = results_for_each_block(results, write_frames, &writer, error);
    return audio_sink_close(&writer.sink, written ? error : nullptr) && written;
}

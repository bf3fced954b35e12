/* Picks two wanted voices out of four mixed recordings: section 4.1 of the local ICA paper.
 *
 *     speech OUTPUT_FOLDER
 *
 * Regression-PCA keeps the two directions that are related to the wanted voices, and Fast ICA
 * separates them. Plain ICA keeps the two loudest directions, which hold all four voices. */
#include <math.h>

#include <sndfile.h>

#include "example.h"
#include "scores.h"

enum { RATE = 8000, FRAMES = 24000, VOICES = 4, WANTED = 2 };

static const char *const recordings[VOICES] = {"hts1a", "hts2a", "kristoff", "mmt1"};
static const double mixing[VOICES][VOICES] = {
    {0.3, 0.2, 0.3, 0.2}, {0.2, 0.3, 0.2, 0.3}, {0.4, 0.2, 0.3, 0.1}, {0.1, 0.4, 0.2, 0.3}};

static SNDFILE *open_sound(const char *folder, const char *name, int mode)
{
    int format = mode == SFM_READ ? SF_FORMAT_RAW | SF_ENDIAN_LITTLE : SF_FORMAT_WAV;
    SF_INFO info = {.samplerate = RATE, .channels = 1, .format = format | SF_FORMAT_PCM_16};
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.%s", folder, name, mode == SFM_READ ? "raw" : "wav");
    SNDFILE *file = sf_open(path, mode, &info);
    if (!file)
        (void)fprintf(stderr, "cannot open %s\n", path);
    require(file != NULL, sf_strerror(NULL));
    return file;
}

/* Reads a recording and scales it to variance 1. */
static void read_voice(const char *folder, const char *name, double *voice)
{
    SNDFILE *file = open_sound(folder, name, SFM_READ);
    require(sf_readf_double(file, voice, FRAMES) == FRAMES, "a recording is too short");
    sf_close(file);

    double mean = 0;
    double mean_square = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        mean += voice[frame] / FRAMES;
        mean_square += voice[frame] * voice[frame] / FRAMES;
    }
    for (int frame = 0; frame < FRAMES; frame++)
        voice[frame] = (voice[frame] - mean) / sqrt(mean_square - mean * mean);
}

/* Writes FOLDER/NAME-NUMBER.wav, as loud as it can be without clipping. */
static void write_signal(const char *folder, const char *name, int number, const double *signal)
{
    static double samples[FRAMES];
    double peak = 0;
    for (int frame = 0; frame < FRAMES; frame++)
        peak = fmax(peak, fabs(signal[frame]));
    for (int frame = 0; frame < FRAMES; frame++)
        samples[frame] = 0.9 * signal[frame] / peak;

    char numbered[64];
    (void)snprintf(numbered, sizeof numbered, "%s-%d", name, number);
    SNDFILE *file = open_sound(folder, numbered, SFM_WRITE);
    require(sf_writef_double(file, samples, FRAMES) == FRAMES, sf_strerror(file));
    require(sf_close(file) == 0, "cannot finish a WAV file");
}

/* Runs Fast ICA after `base`, or after PCA if that is NULL. */
static void separate(ica_ctx *ctx, const ica_data *data, const ica_model *base, const ica_matrix *x,
                     const ica_matrix *sources)
{
    ica_model *model = NULL;
    check(ctx, ica_fastica(ctx, data, base, &model));
    check(ctx, ica_transform(ctx, model, 0, x, NULL, sources));
    print_flags(model);
    ica_model_free(model);
}

int main(int argc, char **argv)
{
    static double voices[VOICES][FRAMES];
    static double mixed[VOICES][FRAMES];
    static double separated[WANTED][FRAMES];
    require(argc == 2, "usage: speech OUTPUT_FOLDER");

    for (int voice = 0; voice < VOICES; voice++) {
        read_voice(RECORDINGS_FOLDER, recordings[voice], voices[voice]);
        for (int microphone = 0; microphone < VOICES; microphone++)
            for (int frame = 0; frame < FRAMES; frame++)
                mixed[microphone][frame] += mixing[microphone][voice] * voices[voice][frame];
    }

    ica_ctx *ctx = new_context();
    ica_matrix x = ica_cols_f64(*mixed, FRAMES, VOICES);
    ica_matrix wanted = ica_cols_f64(*voices, FRAMES, WANTED);
    ica_matrix sources = ica_cols_f64(*separated, FRAMES, WANTED);
    ica_data *data = NULL;
    ica_model *related = NULL;
    int matches[WANTED];
    double plain[WANTED];
    double guided[WANTED];
    check(ctx, ica_data_new(ctx, &x, &wanted, NULL, &data));
    check(ctx, ica_set_int(ctx, "components", WANTED));

    separate(ctx, data, NULL, &x, &sources);
    match_columns(&wanted, &sources, matches, plain);

    check(ctx, ica_rpca(ctx, data, &related));
    separate(ctx, data, related, &x, &sources);
    match_columns(&wanted, &sources, matches, guided);

    printf("Two wanted voices out of four mixed recordings: correlation with the original\n\n");
    printf("%-28s %8s %8s\n", "", recordings[0], recordings[1]);
    printf("%-28s %8.4f %8.4f\n", "PCA + Fast ICA", plain[0], plain[1]);
    printf("%-28s %8.4f %8.4f\n", "Regression-PCA + Fast ICA", guided[0], guided[1]);

    for (int microphone = 0; microphone < VOICES; microphone++)
        write_signal(argv[1], "mixed", microphone + 1, mixed[microphone]);
    for (int voice = 0; voice < WANTED; voice++)
        write_signal(argv[1], "separated", voice + 1, separated[matches[voice]]);
    printf("\nWrote mixed-1.wav to mixed-4.wav, separated-1.wav and separated-2.wav in %s\n",
           argv[1]);

    ica_model_free(related);
    ica_data_free(data);
    ica_ctx_free(ctx);
    require(fmin(guided[0], guided[1]) > 0.995, "the criteria should recover both voices");
    require(fmax(plain[0], plain[1]) < 0.86, "plain ICA should recover neither voice");
    return 0;
}

/* The local ICA paper's speech experiment, with sensor noise added. */
#include <stdio.h>

#include "support.h"

enum { FRAMES = 24000 };

static matrix read_voices(void)
{
    static const char *const paths[] = {SPEECH_DIR "/hts1a.raw", SPEECH_DIR "/hts2a.raw",
                                        SPEECH_DIR "/kristoff.raw", SPEECH_DIR "/mmt1.raw"};
    int16_t *samples = scratch(FRAMES * sizeof *samples);
    matrix voices = zeros(FRAMES, COUNT(paths));
    for (int voice = 0; voice < COUNT(paths); voice++) {
        FILE *file = fopen(paths[voice], "rb");
        if (!file)
            skip();
        assert_int_equal(fread(samples, sizeof *samples, FRAMES, file), FRAMES);
        assert_int_equal(fclose(file), 0);
        for (int frame = 0; frame < FRAMES; frame++)
            *at(voices, frame, voice) = samples[frame];
    }
    return zscores(voices, NONE);
}

static void assert_recovers(const ica_model *model, matrix x, matrix wanted, const double *expected,
                            double tolerance)
{
    int matches[2];
    double found[2];
    matrix sources = sources_of(model, 0, x, NONE);
    match_columns(&wanted, &sources, matches, found);
    assert_matrix_near(ica_rows_f64(found, 1, 2), ica_rows_f64(expected, 1, 2), tolerance);
}

TEST(the_criteria_pick_the_wanted_voices_as_well_as_a_full_ica_finds_them)
{
    static const double tenths[] = {3, 2, 3, 2, 2, 3, 2, 3, 4, 2, 3, 1, 1, 4, 2, 3};
    static const struct {
        double noise, guided[2], full[2], tolerance;
    } runs[] = {{0, {1, .9996}, {1, .9995}, 2e-4},
                {.01, {.992, .995}, {.992, .994}, 2e-3},
                {.05, {.904, .913}, {.901, .907}, 1e-2}};
    generator random = {1};
    matrix voices = read_voices();
    matrix wanted = columns_of(voices, 0, 2);
    matrix mixed = product(voices, transposed(scaled(ica_rows_f64(tenths, 4, 4), 0.1)));

    for (int i = 0; i < COUNT(runs); i++) {
        describe("noise %g", runs[i].noise);
        matrix x = plus(mixed, scaled(random_normals(&random, FRAMES, 4), runs[i].noise));
        const ica_data *data = data_of(x, wanted, NONE);
        set_options("contrast=kurtosis algorithm=symmetric components=auto");
        assert_recovers(rotate(ica_fastica, data, project(ica_rpca, data)), x, wanted,
                        runs[i].guided, runs[i].tolerance);
        assert_recovers(fast_ica(x), x, wanted, runs[i].full, runs[i].tolerance);
        set_options("algorithm=deflation components=2");
        assert_recovers(fast_ica(x), x, wanted, (const double[]){.825, .73}, 0.02);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_criteria_pick_the_wanted_voices_as_well_as_a_full_ica_finds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

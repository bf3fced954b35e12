/* Takes the eye blinks out of a generated multichannel recording.
 *
 *     artefact [MODEL_FILE]
 *
 * The saved model remembers which component is the blink, for live.c to use. */
#include <math.h>

#include "example.h"
#include "generators.h"
#include "scores.h"

enum { FRAMES = 60 * RECORDING_RATE, CHANNELS = RECORDING_CHANNELS };

/* Blinks are rare and large, so theirs is the component with the highest kurtosis. */
static int64_t find_blink(ica_ctx *ctx, const ica_model *model)
{
    double kurtosis[CHANNELS];
    ica_matrix view = ica_rows_f64(kurtosis, 1, ica_model_components(model, 0));
    check(ctx, ica_model_get(ctx, model, 0, "kurtosis", &view));

    int64_t blink = 0;
    printf("Kurtosis of the components:");
    for (int64_t component = 0; component < view.cols; component++) {
        printf(" %.1f", kurtosis[component]);
        if (kurtosis[component] > kurtosis[blink])
            blink = component;
    }
    printf("\nRemoving component %d.\n", (int)blink);
    return blink;
}

static void save(ica_ctx *ctx, const ica_model *model, int64_t blink, const char *path)
{
    uint8_t index = (uint8_t)blink;
    ica_model *labelled = NULL;
    check(ctx, ica_model_with_metadata(ctx, model, "example.blink", &index, 1, &labelled));
    check(ctx, ica_model_save(ctx, labelled, path));
    ica_model_free(labelled);
}

int main(int argc, char **argv)
{
    static double recorded[FRAMES * CHANNELS];
    static double without_blinks[FRAMES * CHANNELS];
    static double result[FRAMES * CHANNELS];
    generate_recording(1, FRAMES, recorded, without_blinks);
    ica_matrix x = ica_rows_f64(recorded, FRAMES, CHANNELS);
    ica_matrix truth = ica_rows_f64(without_blinks, FRAMES, CHANNELS);
    ica_matrix cleaned = ica_rows_f64(result, FRAMES, CHANNELS);

    ica_ctx *ctx = new_context();
    ica_data *data = NULL;
    ica_model *model = NULL;
    check(ctx, ica_data_new(ctx, &x, NULL, NULL, &data));
    check(ctx, ica_infomax(ctx, data, NULL, &model));
    print_flags(model);

    int64_t blink = find_blink(ctx, model);
    check(ctx, ica_remove_components(ctx, model, 0, &blink, 1, &x, NULL, &cleaned));
    if (argc > 1)
        save(ctx, model, blink, argv[1]);

    double worst = 1;
    printf("\nCorrelation with the same generated recording without blinks\n\n");
    printf("Channel  Before   After\n");
    for (int channel = 0; channel < CHANNELS; channel++) {
        double after = column_correlation(&cleaned, channel, &truth, channel);
        printf("%7d  %6.4f  %6.4f\n", channel, column_correlation(&x, channel, &truth, channel),
               after);
        worst = fmin(worst, after);
    }

    ica_model_free(model);
    ica_data_free(data);
    ica_ctx_free(ctx);
    require(worst > 0.995, "the blinks should be gone from every channel");
    return 0;
}

/* Cleans a stream frame by frame, with the model that artefact.c saved.
 *
 *     live MODEL_FILE
 *
 * After the first frame the library allocates nothing, as the counting allocator shows. */
#include <math.h>

#include "example.h"
#include "generators.h"
#include "scores.h"

/* The model was fitted on the first minute of the recording. The stream is the second. */
enum { FRAMES = 60 * RECORDING_RATE, CHANNELS = RECORDING_CHANNELS };

static void *allocate(void *count, size_t bytes)
{
    ++*(long *)count;
    return malloc(bytes);
}

static void release(void *count, void *block)
{
    (void)count;
    free(block);
}

/* What a device's callback would do with each frame. It works in place. */
static void clean_frame(ica_ctx *ctx, const ica_model *model, int64_t blink, double *frame)
{
    ica_matrix view = ica_rows_f64(frame, 1, CHANNELS);
    check(ctx, ica_remove_components(ctx, model, 0, &blink, 1, &view, NULL, &view));
}

int main(int argc, char **argv)
{
    static double recorded[2 * FRAMES][CHANNELS];
    static double without_blinks[2 * FRAMES][CHANNELS];
    require(argc == 2, "usage: live MODEL_FILE");
    generate_recording(1, (int64_t)2 * FRAMES, *recorded, *without_blinks);
    double (*stream)[CHANNELS] = recorded + FRAMES;

    long allocations = 0;
    ica_ctx *ctx = ica_ctx_new_with_allocator(allocate, release, &allocations);
    require(ctx != NULL, "out of memory");
    ica_model *model = NULL;
    check(ctx, ica_model_load(ctx, argv[1], &model));
    const uint8_t *blink = ica_model_metadata(model, "example.blink", NULL);
    require(blink != NULL, "the model does not say which component is the blink");

    clean_frame(ctx, model, *blink, stream[0]);
    allocations = 0;
    for (int frame = 1; frame < FRAMES; frame++)
        clean_frame(ctx, model, *blink, stream[frame]);

    ica_matrix cleaned = ica_rows_f64(*stream, FRAMES, CHANNELS);
    ica_matrix truth = ica_rows_f64(without_blinks[FRAMES], FRAMES, CHANNELS);
    double worst = 1;
    for (int channel = 0; channel < CHANNELS; channel++)
        worst = fmin(worst, column_correlation(&cleaned, channel, &truth, channel));
    printf("Cleaned %d generated frames, with %ld allocations after the first.\n", FRAMES,
           allocations);
    printf("The worst channel correlates %.4f with the same stream without blinks.\n", worst);

    ica_model_free(model);
    ica_ctx_free(ctx);
    require(allocations == 0, "cleaning a frame should allocate nothing");
    require(worst > 0.995, "the blinks should be gone from every channel");
    return 0;
}

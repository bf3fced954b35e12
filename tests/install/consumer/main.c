/* Prints the library's version if it can separate two waves. */
#include <ica/ica.h>

#include <stdio.h>

#ifdef OWN_STANDARD
#if __STDC_VERSION__ != OWN_STANDARD
#error "Linking libica must not change a program's own standard."
#endif
#endif

enum { ROWS = 2000 };

int main(void)
{
    static double mixed[ROWS][2];
    for (int row = 0; row < ROWS; row++) {
        double square = row / 10 % 2 ? 1 : -1;
        double sawtooth = row % 37 / 36.0 - 0.5;
        mixed[row][0] = square + sawtooth;
        mixed[row][1] = square - 2 * sawtooth;
    }

    ica_ctx *ctx = ica_ctx_new();
    ica_matrix x = ica_rows_f64(mixed[0], ROWS, 2);
    ica_data *data = NULL;
    ica_model *model = NULL;
    double kurtosis[2] = {0, 0};
    ica_matrix result = ica_rows_f64(kurtosis, 1, 2);
    if (ica_data_new(ctx, &x, NULL, NULL, &data) || ica_fastica(ctx, data, NULL, &model) ||
        ica_model_get(ctx, model, 0, "kurtosis", &result))
        fprintf(stderr, "%s\n", ica_ctx_message(ctx));
    ica_model_free(model);
    ica_data_free(data);
    ica_ctx_free(ctx);

    /* A square wave's kurtosis is -2, and a sawtooth's is -1.2. */
    if (kurtosis[0] > -1.99 || kurtosis[1] > -1.19)
        return 1;
    puts(ica_version());
    return 0;
}

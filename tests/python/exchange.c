/* C's side of a swap of model files: rotates the model in argv[1] on the float64 rows that
 * standard input holds, and saves the result as argv[2]. */
#include <stdio.h>

#include <ica/ica.h>

int main(int argc, char **argv)
{
    static double values[1 << 16];
    int64_t count = (int64_t)fread(values, sizeof *values, sizeof values / sizeof *values, stdin);
    ica_ctx *ctx = ica_ctx_new();
    ica_model *base = NULL, *rotated = NULL;
    ica_data *data = NULL;
    if (argc != 3 || ica_model_load(ctx, argv[1], &base) != ICA_OK)
        return 1;

    int64_t variables = ica_model_variables(base);
    ica_matrix x = ica_rows_f64(values, count / variables, variables);
    int failed = ica_data_new(ctx, &x, NULL, NULL, &data) ||
                 ica_fastica(ctx, data, base, &rotated) || ica_model_save(ctx, rotated, argv[2]);
    printf("%s%s", ica_model_name(base, variables - 1), ica_ctx_message(ctx));
    ica_model_free(rotated);
    ica_model_free(base);
    ica_data_free(data);
    ica_ctx_free(ctx);
    return failed;
}

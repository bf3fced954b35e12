/* Fast ICA on rows that are spread over MPI processes:  mpiexec -n 3 distributed
 *
 * Each process generates its own stretch of three mixed waves, and no process sees the others'. */
#include <ica/ica_mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 20000, WAVES = 3 };

static const double mixing[WAVES][WAVES] = {{1.0, 0.6, 0.3}, {0.4, 1.0, 0.7}, {0.8, 0.2, 1.0}};

static void generate(int rank, double rows[ROWS][WAVES])
{
    for (int row = 0; row < ROWS; row++) {
        double time = (double)rank * ROWS + row;
        double sine = sin(time / 7) * sqrt(2);
        double square = sin(time / 23) > 0 ? 0.8 : -0.8;
        double sawtooth = (fmod(time / 97.3, 1) - 0.5) * sqrt(12) * 0.6;
        for (int i = 0; i < WAVES; i++)
            rows[row][i] = mixing[i][0] * sine + mixing[i][1] * square + mixing[i][2] * sawtooth;
    }
}

/* Prints the model's mixing matrix beside the true one, scaled as the model's sources are. */
static ica_status report(ica_ctx *ctx, const ica_model *model, int size)
{
    static const double deviations[WAVES] = {1, 0.8, 0.6};
    double found[WAVES][WAVES];
    ica_matrix view = ica_rows_f64(found[0], WAVES, WAVES);
    ica_status status = ica_model_get(ctx, model, 0, "mixing", &view);
    if (status != ICA_OK)
        return status;

    printf("%d processes, %d generated rows each\n\n%-24strue\n", size, ROWS, "mixing found");
    for (int i = 0; i < WAVES; i++) {
        printf("%.2f  %.2f  %.2f        ", found[i][0], found[i][1], found[i][2]);
        for (int j = 0; j < WAVES; j++)
            printf("%.2f%s", mixing[i][j] * deviations[j], j + 1 < WAVES ? "  " : "\n");
    }
    return ICA_OK;
}

int main(int argc, char **argv)
{
    int rank, size, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    static double rows[ROWS][WAVES];
    generate(rank, rows);
    ica_matrix x = ica_rows_f64(rows[0], ROWS, WAVES);

    /* These calls are local, so a process that fails here must stop the others itself. */
    ica_ctx *ctx = ica_ctx_new();
    ica_data *data = NULL;
    if (!ctx || ica_ctx_set_mpi(ctx, MPI_COMM_WORLD) || ica_data_new(ctx, &x, NULL, NULL, &data))
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);

    /* A stage is collective: every process gets the same model, or the same error. */
    ica_model *model;
    ica_status status = ica_fastica(ctx, data, NULL, &model);
    if (status == ICA_OK && rank == 0)
        status = report(ctx, model, size);
    if (status != ICA_OK)
        fprintf(stderr, "process %d: %s\n", rank, ica_ctx_message(ctx));

    ica_model_free(model);
    ica_data_free(data);
    ica_ctx_free(ctx);
    MPI_Finalize();
    return status == ICA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

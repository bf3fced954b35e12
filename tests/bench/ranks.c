/* mpirun -n RANKS ranks ROWS COLUMNS: seconds for a default Fast ICA of that many rows in all,
 * shared evenly, with one thread on each rank. */
#include "bench.h"

#include <ica/ica_mpi.h>

int main(int count, char **arguments)
{
    int rank, size;
    MPI_Init(NULL, NULL);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    int64_t rows = argument(count, arguments, 1) / size, cols = argument(count, arguments, 2);
    double *values = new_mixture(rank * rows, rows, cols), fastest = INFINITY;
    ica_matrix x = ica_rows_f64(values, rows, cols);
    ica_ctx *ctx = ica_ctx_new();
    ica_data *data;
    check(ctx, ica_set_int(ctx, "threads", 1));
    check(ctx, ica_ctx_set_mpi(ctx, world));
    check(ctx, ica_data_new(ctx, &x, NULL, NULL, &data));
    for (int round = 0; round < 5; round++) {
        ica_model *model;
        MPI_Barrier(world);
        double start = seconds();
        check(ctx, ica_fastica(ctx, data, NULL, &model));
        fastest = fmin(fastest, seconds() - start);
        ica_model_free(model);
    }
    if (rank == 0)
        printf("{\"seconds\": %g}\n", fastest);
    ica_data_free(data);
    ica_ctx_free(ctx);
    free(values);
    return MPI_Finalize();
}

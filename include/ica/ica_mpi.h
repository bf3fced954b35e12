/**
 * Fits over MPI. This header is all of it, so libica.so does not link MPI and any MPI will do.
 *
 * The library calls MPI only on the thread that called it: MPI_THREAD_FUNNELED is enough.
 */
#ifndef ICA_MPI_H
#define ICA_MPI_H

#include "ica/ica.h"

#include <mpi.h>

/* A communicator as an integer, and back. MPI 5's standard ABI has only the first pair. */
#if MPI_VERSION >= 5
#define ICAI_COMM_TO_INT MPI_Comm_toint
#define ICAI_COMM_FROM_INT MPI_Comm_fromint
#else
#define ICAI_COMM_TO_INT MPI_Comm_c2f
#define ICAI_COMM_FROM_INT MPI_Comm_f2c
#endif

/** The ica_sum_fn of ica_ctx_set_mpi(). MPI requires that all ranks receive identical results. */
static inline int ica_mpi_sum(void *user, double *values, int64_t count)
{
    MPI_Comm comm = ICAI_COMM_FROM_INT((int)(intptr_t)user);
    return MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, comm) !=
           MPI_SUCCESS;
}

/**
 * Makes the processes of `comm` fit together, each on its own rows: see ica_ctx_set_ranks().
 *
 * @param comm  an intracommunicator, which must stay valid while the context fits with it.
 * @since 1.0
 */
static inline ica_status ica_ctx_set_mpi(ica_ctx *ctx, MPI_Comm comm)
{
    int rank = 0;
    int size = 0; /* Refused below if MPI cannot tell it. */
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);

    /* A communicator's integer handle fits in the pointer, so nothing has to be kept alive. */
    intptr_t handle = ICAI_COMM_TO_INT(comm);
    return ica_ctx_set_ranks(ctx, rank, size, ica_mpi_sum, (void *)handle);
}

#undef ICAI_COMM_TO_INT
#undef ICAI_COMM_FROM_INT

#endif

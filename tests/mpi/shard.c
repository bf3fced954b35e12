#include "shard.h"

int rank, ranks;

void begin_ranks(void)
{
    int threading;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

int end_ranks(int failures)
{
    MPI_Finalize();
    return failures;
}

planted shard_of(planted whole, const double *shares)
{
    double before = 0, total = 0;
    for (int other = 0; other < ranks; other++) {
        before += other < rank ? shares[other] : 0;
        total += shares[other];
    }
    int64_t first = llround(whole.x.rows * before / total);
    int64_t rows = llround(whole.x.rows * (before + shares[rank]) / total) - first;
    return (planted){.x = rows_of(whole.x, first, rows),
                     .y = rows_of(whole.y, first, rows),
                     .labels = rows_of(whole.labels, first, rows)};
}

void assert_same_on_all_ranks(uint64_t value)
{
    uint64_t first = value;
    MPI_Bcast(&first, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    assert_int_equal(value, first);
}

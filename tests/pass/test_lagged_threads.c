/* Lagged covariances against a plain loop, wherever tiles, batches, threads and ranks cut the rows.
 */
#include "core/run.h"
#include "pass/lagged.h"
#include "pass/screening.h"
#include "support.h"

enum { WIDTH = 3, MOST_RANKS = 4 };

static const int64_t lags[] = {0, 1, 2, 63, 447, 448, 449, 1000};

typedef struct task {
    matrix x, weights;
    icai_lag_spec spec;
    bool by_reader;
    int64_t threads;
    double result[COUNT(lags) * WIDTH * WIDTH];

    const ica_data *data;
    ica_status status;
    int64_t rank, ranks;
    int64_t last_read;
} task;

static task task_of(int64_t rows)
{
    generator random = {(uint64_t)rows};
    task job = {random_normals(&random, rows, WIDTH), random_counts(&random, rows, 0, 9),
                .spec = {lags, COUNT(lags), .precision = ICA_FLOAT64}, .threads = 1, .ranks = 1};
    for (int64_t row = 5; row < rows; row += 221)
        *at(job.x, row, 1) = NAN;
    return job;
}

static bool counts(const task *job, int64_t row)
{
    int64_t most = job->spec.most_rows;
    if (row < 0 || isnan(*at(job->x, row, 1)))
        return false;
    if (most == 0)
        return true;
    int64_t count = icai_max(1, icai_min(8, most / (4 * lags[COUNT(lags) - 1])));
    int64_t stretch = icai_divide_up(most, count);
    int64_t period = icai_max(stretch, job->x.rows / count / ICAI_TILE * ICAI_TILE);
    return row % period < stretch && row / period < count;
}

static matrix expected(const task *job)
{
    matrix means = zeros(COUNT(lags), WIDTH * WIDTH);
    for (int k = 0; k < COUNT(lags); k++) {
        double pairs = 0;
        for (int64_t now = 0, then = -lags[k]; now < job->x.rows; now++, then++) {
            if (!counts(job, now) || !counts(job, then))
                continue;
            double weight = sqrt(*at(job->weights, now, 0) * *at(job->weights, then, 0));
            pairs += weight;
            for (int i = 0; i < WIDTH * WIDTH; i++)
                *at(means, k, i) +=
                    weight * *at(job->x, now, i / WIDTH) * *at(job->x, then, i % WIDTH);
        }
        assign(rows_of(means, k, 1), scaled(rows_of(means, k, 1), pairs > 0 ? 1 / pairs : 0));
    }
    return means;
}

static void measure(icai_call *call, void *arguments)
{
    task *job = arguments;
    icai_column_stats *stats = icai_stats_of_data(call, job->data, false, ICAI_VARIANCES);
    icai_signal signal =
        icai_signal_of((icai_part){.rows = &stats->rows}, icai_zeros(call, 1, WIDTH),
                       icai_filled(call, 1, WIDTH, 1), icai_identity(call, WIDTH), 0);
    call->work = 1e12; /* so that threads start, however few the rows */
    icai_mat means = icai_lagged_covariances(call, &signal, signal.whitener, job->spec);
    icai_assign(icai_mat_over(job->result, means.rows, means.cols), means);
}

static int read_rows(void *user, const ica_block *block, int64_t *rows)
{
    task *job = user;
    job->last_read = block->first_row;
    *rows = icai_min(icai_min(block->capacity, 777), job->x.rows - block->first_row);
    for (int64_t j = 0; j < *rows; j++) {
        memcpy((double *)block->x + j * WIDTH, at(job->x, block->first_row + j, 0),
               WIDTH * sizeof(double));
        ((double *)block->weights)[j] = *at(job->weights, block->first_row + j, 0);
    }
    return 0;
}

/* Threads stand in for the ranks. */
static pthread_barrier_t barrier;
static double *offered[MOST_RANKS];

static int sum_over_threads(void *user, double *values, int64_t count)
{
    const task *job = user;
    offered[job->rank] = values;
    pthread_barrier_wait(&barrier);
    for (int64_t i = 0; job->rank == 0 && i < count; i++)
        for (int64_t rank = 1; rank < job->ranks; rank++)
            values[i] += offered[rank][i];
    for (int64_t rank = 1; job->rank == 0 && rank < job->ranks; rank++)
        memcpy(offered[rank], values, (size_t)count * sizeof *values);
    pthread_barrier_wait(&barrier);
    return 0;
}

static void *run(void *arguments)
{
    task *job = arguments;
    ica_ctx *ctx = ica_ctx_new();
    ica_data *data;
    ica_set_text(ctx, "missing", "drop");
    ica_set_int(ctx, "threads", job->threads);
    ica_ctx_set_ranks(ctx, job->rank, job->ranks, sum_over_threads, job);
    if (job->by_reader)
        ica_data_from_reader(ctx, read_rows, job, ICA_FLOAT64, WIDTH, 0, 1, &data);
    else
        ica_data_new(ctx, &job->x, nullptr, &job->weights, &data);
    job->data = data;
    job->status = icai_run(ctx, "test", ICAI_COLLECTIVE, measure, job);
    ica_data_free(data);
    ica_ctx_free(ctx);
    return nullptr;
}

static matrix result_of(task *job)
{
    assert_int_equal(job->status, ICA_OK);
    return copy_of(
        ica_rows_f64(job->result, COUNT(lags), job->spec.diagonal ? WIDTH : WIDTH * WIDTH));
}

static matrix measured(task job)
{
    run(&job);
    return result_of(&job);
}

TEST(threads_and_readers_give_the_same_bits_and_the_right_values)
{
    static const int64_t sizes[] = {40, 449, 5000, 140001}; /* the last fills three batches */
    for (int i = 0; i < 2 * COUNT(sizes); i++) {
        task job = task_of(sizes[i / 2]);
        job.spec.most_rows = i % 2 * (job.x.rows / 40 * 8);
        describe("%d of %d rows", (int)job.spec.most_rows, (int)job.x.rows);
        matrix alone = measured(job);
        assert_matrix_near(alone, expected(&job), 1e-13);
        job.threads = 3;
        assert_matrix_near(measured(job), alone, 0);
        job.by_reader = true;
        assert_matrix_near(measured(job), alone, 0);
    }
}

TEST(a_long_reader_is_read_no_further_than_the_stretches)
{
    task job = task_of(400000);
    job.spec.most_rows = 8000;
    job.by_reader = true;
    run(&job);
    assert_at_most(job.last_read, 330000);
    matrix found = result_of(&job);
    job.x.rows = 1 << 18;
    assert_matrix_near(found, expected(&job), 1e-13);
}

TEST(the_diagonal_in_float32_is_that_of_the_whole)
{
    task job = task_of(3000);
    matrix whole = expected(&job);
    whole.cols = WIDTH;
    whole.col_stride = WIDTH + 1;
    job.spec.diagonal = true;
    job.spec.precision = ICA_FLOAT32;
    assert_matrix_near(measured(job), whole, 1e-6);
}

TEST(pairs_reach_across_ranks_even_short_and_empty_ones)
{
    static const int64_t cuts[][MOST_RANKS + 1] = {{0, 1500, 1500, 1530, 4000},
                                                   {0, 0, 7, 3999, 4000}};
    pthread_barrier_init(&barrier, nullptr, MOST_RANKS);
    for (int i = 0; i < 2 * COUNT(cuts); i++) {
        task whole = task_of(4000), parts[MOST_RANKS];
        whole.spec.most_rows = i % 2 * 1600;
        pthread_t threads[MOST_RANKS];
        for (int rank = 0; rank < MOST_RANKS; rank++) {
            int64_t first = cuts[i / 2][rank], count = cuts[i / 2][rank + 1] - first;
            parts[rank] = whole;
            parts[rank].x = rows_of(whole.x, first, count);
            parts[rank].weights = rows_of(whole.weights, first, count);
            parts[rank].by_reader = rank % 2;
            parts[rank].rank = rank;
            parts[rank].ranks = MOST_RANKS;
            pthread_create(&threads[rank], nullptr, run, &parts[rank]);
        }
        for (int rank = 0; rank < MOST_RANKS; rank++)
            pthread_join(threads[rank], nullptr);
        assert_matrix_near(result_of(&parts[1]), expected(&whole), 1e-13);
    }
    pthread_barrier_destroy(&barrier);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(threads_and_readers_give_the_same_bits_and_the_right_values),
        LISTED(a_long_reader_is_read_no_further_than_the_stretches),
        LISTED(the_diagonal_in_float32_is_that_of_the_whole),
        LISTED(pairs_reach_across_ranks_even_short_and_empty_ones),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Rows dealt into batches, and passes over one batch. */
#include "core/run.h"
#include "pass/score.h"
#include "support.h"

enum { ROWS = 3001, BATCHES = 7 };

static icai_rows rows_from(icai_call *call, matrix x)
{
    icai_rows rows = icai_rows_of_table((icai_table){.x = x}, "x");
    icai_count_rows(call, &rows);
    return rows;
}

/* Notes the batch of each of the rows from `first` up to `end`, dealt as one rank's. */
static void deal_shard(icai_call *call, icai_rows rows, int64_t first, int64_t end, matrix batch_of)
{
    rows.first = rows.stored_first = first;
    rows.count = end - first;
    icai_rows dealt = icai_deal(call, &rows, BATCHES);
    for (int64_t place = 0; place < dealt.count; place++) {
        int64_t row = first + icai_stored_row(&dealt, place),
                batch = place / (dealt.count / BATCHES);
        assert_between(row, first, end - 1);
        if (!icai_is_vacant(&dealt, place))
            *at(batch_of, row, batch) += 1;
    }
}

static void deal_whole_and_in_shards(icai_call *call, void *)
{
    icai_rows rows = rows_from(call, zeros(ROWS, 1));
    matrix whole = zeros(ROWS, BATCHES), sharded = zeros(ROWS, BATCHES);
    deal_shard(call, rows, 0, ROWS, whole);
    const int64_t ends[] = {0, 3, 3, 1000, ROWS};
    for (int i = 1; i < COUNT(ends); i++)
        deal_shard(call, rows, ends[i - 1], ends[i], sharded);
    assert_matrix_near(product(whole, filled(BATCHES, 1, 1)), filled(ROWS, 1, 1), 0);
    assert_matrix_near(product(filled(1, ROWS, 1), whole),
                       filled(1, BATCHES, (double)ROWS / BATCHES), 1);
    assert_matrix_near(sharded, whole, 0);
}

TEST(each_row_is_dealt_once_and_to_the_same_batch_on_any_rank)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, deal_whole_and_in_shards, nullptr));
}

static void score_batches(icai_call *call, void *)
{
    matrix x = mixture(1, ROWS, "LUL").x;
    icai_rows rows = rows_from(call, x), dealt = icai_deal(call, &rows, BATCHES);
    icai_mat w = icai_identity(call, x.cols), mean = icai_zeros(call, x.cols, x.cols);
    icai_signal signal = icai_signal_of((icai_part){.rows = &dealt}, icai_zeros(call, 1, x.cols),
                                        icai_filled(call, 1, x.cols, 1), w, ROWS);
    icai_prepare_signal(call, &signal, false);
    icai_fill_cache(call, &signal);
    for (int64_t batch = 0; batch < BATCHES; batch++) {
        icai_request request = {ICAI_LOGCOSH, .batch = batch, .batches = BATCHES};
        icai_add(mean, 1.0 / BATCHES, icai_score(call, &signal, w, request).cross);
    }
    assert_matrix_near(icai_view_of(mean),
                       scaled(product(transposed(mapped(x, tanh)), x), 1.0 / ROWS), 1e-5);
}

TEST(the_batches_scores_average_to_those_of_all_the_rows)
{
    static const char *const settings[] = {"", "memory_limit=0", "precision=float64"};
    for (int i = 0; i < COUNT(settings); i++) {
        describe("%s", settings[i]);
        set_options(settings[i]);
        assert_ok(icai_run(context(), "test", ICAI_LOCAL, score_batches, nullptr));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(each_row_is_dealt_once_and_to_the_same_batch_on_any_rank),
        LISTED(the_batches_scores_average_to_those_of_all_the_rows),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "ledger.h"
#include "reader.h"

/* Enough that the buffers for reading have reached their full size. */
enum { FEWER_ROWS = 600000, MORE_ROWS = 1000000 };

static double peak_bytes(const recipe *plan, reader *source, int64_t rows)
{
    ledger book = {};
    ica_ctx *ctx = counted_context(&book);
    ica_model *model;
    source->rows = rows;
    ica_status status = fit_reader(ctx, plan, source, &model);
    ica_model_free(model);
    ica_ctx_free(ctx);
    assert_int_equal(status, ICA_OK);
    return (double)book.peak_bytes;
}

static double bytes_for_each_added_row(const recipe *plan, reader *source)
{
    return (peak_bytes(plan, source, MORE_ROWS) - peak_bytes(plan, source, FEWER_ROWS)) /
           (MORE_ROWS - FEWER_ROWS);
}

TEST(under_the_limit_nothing_grows_with_the_rows)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 3001);
        set_options("cluster_restarts=1 cluster_max_iter=1 max_iter=1 oja_max_iter=1");
        set_options("threads=1 memory_limit=100000");
        assert_at_most(bytes_for_each_added_row(plan, new_reader(data.x, data.y, NONE)), 0.25);
    }
}

TEST(with_room_a_rotation_keeps_one_copy_in_float32_and_reads_less)
{
    const recipe plan = {"fast ica", nullptr, nullptr, ica_fastica, ""};
    reader *source = new_reader(mixture(1, 30011, "LULULULU").x, NONE, NONE);
    set_options("components=4 max_iter=10 tol=0 algorithm=symmetric precision=float32 threads=1");
    set_int("memory_limit", INT64_C(1) << 30);

    /* Four components, and perhaps a weight. */
    assert_between(bytes_for_each_added_row(&plan, source), 3.9 * 4, 5.1 * 4);
    int64_t passes_with_room = source->passes;
    assert_at_most(passes_with_room, 3);

    set_int("memory_limit", 0);
    peak_bytes(&plan, source, FEWER_ROWS);
    assert_at_least(source->passes, passes_with_room + 1);
}

TEST(without_room_the_sample_saves_passes)
{
    const recipe plan = {"fast ica", nullptr, nullptr, ica_fastica, ""};
    reader *source = new_reader(mixture(1, 100000, "LULULULU").x, NONE, NONE);
    set_int("memory_limit", 0);
    assert_flags(follow_reader(&plan, source), 0);
    assert_at_most(source->passes, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(under_the_limit_nothing_grows_with_the_rows),
        LISTED(with_room_a_rotation_keeps_one_copy_in_float32_and_reads_less),
        LISTED(without_room_the_sample_saves_passes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

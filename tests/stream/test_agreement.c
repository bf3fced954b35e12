#include "reader.h"

/* Ten times the rotations' default tolerance. */
static const double tolerance = 1e-4;

static void assert_streams_like_memory(const recipe *plan, planted data, matrix weights)
{
    const ica_model *in_memory = follow(plan, data_of(data.x, data.y, weights));
    reader *source = new_reader(data.x, data.y, weights);
    source->most = -1000;
    assert_model_near(follow_reader(plan, source), in_memory, tolerance);

    set_int("memory_limit", 0);
    const ica_model *uncopied = follow_reader(plan, source);
    assert_model_near(uncopied, in_memory, tolerance);
    assert_flags(uncopied, ica_model_flags(in_memory));
    assert_model_near(follow(plan, data_of(data.x, data.y, weights)), in_memory, tolerance);
}

TEST(a_streamed_fit_equals_the_fit_in_memory)
{
    FOR_RECIPES (plan) {
        set_options("cluster_restarts=3");
        assert_streams_like_memory(plan, plan->plant(1, 1201), NONE);
    }
}

TEST(also_with_weights_masked_rows_and_dropped_rows)
{
    FOR_RECIPES (plan) {
        generator random = {2};
        planted data = plan->plant(2, 901);
        matrix weights = random_counts(&random, 901, 0, 3);
        for (int64_t row = 0; row < 901; row += 100)
            *at(data.x, row, 1) = NAN;
        set_options("cluster_restarts=3 missing=drop");
        assert_streams_like_memory(plan, data, weights);
    }
}

TEST(also_with_faults_to_leave_out)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 1201);
        assign(rows_of(data.x, 420, 60), filled(60, data.x.cols, -9999));
        set_options("cluster_restarts=3");
        assert_streams_like_memory(plan, data, NONE);
        assert_near(value_of(follow_reader(plan, new_reader(data.x, data.y, NONE)), 0, "outliers"),
                    60, 0);
    }
}

TEST(also_with_doubts_and_near_faults)
{
    for (int seed = 0; seed < 3; seed++) {
        describe("seed %d", seed);
        reset_options();
        planted data = doubtful_recipe.plant(seed, 6000);
        assert_streams_like_memory(&doubtful_recipe, data, NONE);
        assert_flags(fast_ica(data.x), seed > 0 ? ICA_FLAG_OUTLIERS : 0);
    }
}

TEST(also_when_the_starts_run_on_a_sample)
{
    FOR_RECIPES (plan) {
        if (!plan->rotation)
            continue;
        set_options("cluster_restarts=3 threads=2");
        assert_streams_like_memory(plan, plan->plant(3, 30011), NONE);
    }
}

TEST(also_when_the_search_anneals)
{
    assert_streams_like_memory(&annealed_recipe, annealed_recipe.plant(4, 9001), NONE);
}

TEST(the_size_of_the_blocks_changes_no_bit)
{
    const int64_t sizes[] = {1, 7, 1024, -300};
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 2503);
        set_options("cluster_restarts=1 cluster_max_iter=4 max_iter=4 oja_max_iter=4");
        set_int("memory_limit", 0);
        reader *source = new_reader(data.x, data.y, NONE);
        const ica_model *expected = follow_reader(plan, source);
        for (int i = 0; i < COUNT(sizes); i++) {
            source->most = sizes[i];
            assert_same_model(follow_reader(plan, source), expected);
        }
    }
}

TEST(a_reader_of_floats_equals_a_view_of_floats)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 601);
        set_options("cluster_restarts=2 memory_limit=0");
        reader *source = new_reader(data.x, data.y, NONE);
        source->type = ICA_FLOAT32;
        matrix y = data.y.data ? as_float32(data.y) : NONE;
        assert_same_model(follow_reader(plan, source),
                          follow(plan, data_of(as_float32(data.x), y, NONE)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_streamed_fit_equals_the_fit_in_memory),
        LISTED(also_with_weights_masked_rows_and_dropped_rows),
        LISTED(also_with_faults_to_leave_out),
        LISTED(also_with_doubts_and_near_faults),
        LISTED(also_when_the_starts_run_on_a_sample),
        LISTED(also_when_the_search_anneals),
        LISTED(the_size_of_the_blocks_changes_no_bit),
        LISTED(a_reader_of_floats_equals_a_view_of_floats),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

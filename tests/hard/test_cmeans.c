/* Inputs on which fuzzy c-means programs commonly fail. */
#include "verdicts.h"

static planted blobs(int seed)
{
    set_options("clusters=3 components=0 fuzzifier=2");
    return three_blobs(seed, 300);
}

static const ica_model *assert_partitioned(matrix x, matrix labels)
{
    const ica_model *model = project(ica_fcv, data_of(x, NONE, NONE));
    assert_near(accuracy(memberships_of(model, x, NONE), labels, nullptr), 1, 0);
    assert_flags(model, ica_model_flags(model) & ~ICA_FLAG_NOT_CONVERGED);
    return model;
}

static void assert_partitioned_after(double factor, double offset)
{
    FOR_SEEDS (seed) {
        planted data = blobs(seed);
        matrix x = plus(scaled(data.x, factor), filled(1, 1, offset));
        assert_flags(assert_partitioned(x, data.labels), 0);
    }
}

/* Whether rows share a cluster exactly if they share a label. */
static bool same_partition(matrix memberships, matrix labels)
{
    matrix crisp = hardened(memberships);
    return max_abs(minus(product(crisp, transposed(crisp)), product(labels, transposed(labels)))) ==
           0;
}

static void assert_partitioned_or_flagged(matrix x, matrix labels, uint32_t flag)
{
    const ica_model *model = project(ica_fcv, data_of(x, NONE, NONE));
    if (!same_partition(memberships_of(model, x, NONE), labels))
        assert_flags(model, ica_model_flags(model) | flag);
}

TEST(control)
{
    assert_partitioned_after(1, 0);
}

TEST(nan_cell)
{
    FOR_SEEDS (seed)
        assert_rejected(ica_fcv, with_cell(blobs(seed).x, NAN), "x[7, 1] is NaN");
}

TEST(inf_cell)
{
    FOR_SEEDS (seed)
        assert_rejected(ica_fcv, with_cell(blobs(seed).x, INFINITY), "x[7, 1] is inf");
}

TEST(one_row)
{
    assert_rejected(ica_fcv, rows_of(blobs(0).x, 0, 1), "row");
}

TEST(identical_rows)
{
    assert_rejected(ica_fcv, filled(blobs(0).x.rows, 2, 1), "varia");
}

TEST(m_one)
{
    assert_refused(ica_set_real(context(), "fuzzifier", 1), ICA_ERR_OPTION, "fuzzifier");
}

TEST(m_below_one)
{
    assert_refused(ica_set_real(context(), "fuzzifier", 0.8), ICA_ERR_OPTION, "fuzzifier");
}

TEST(m_near_one)
{
    FOR_SEEDS (seed) {
        planted data = blobs(seed);
        set_real("fuzzifier", 1.001);
        assert_partitioned(data.x, data.labels);
    }
}

TEST(constant_column)
{
    FOR_SEEDS (seed) {
        planted data = blobs(seed);
        assert_partitioned(side_by_side(filled(300, 1, 5), data.x), data.labels);
    }
}

TEST(points_on_centres)
{
    FOR_SEEDS (seed) {
        matrix labels = blobs(seed).labels;
        set_int("seed", seed);
        assert_partitioned(labels, labels);
    }
}

TEST(offset_1e9)
{
    assert_partitioned_after(1, 1e9);
}

TEST(scale_1e_minus_13)
{
    assert_partitioned_after(1e-13, 0);
}

TEST(scale_1e_minus_160)
{
    assert_partitioned_after(1e-160, 0);
}

TEST(scale_1e_plus_160)
{
    assert_partitioned_after(1e160, 0);
}

TEST(huge_outlier)
{
    FOR_SEEDS (seed) {
        planted data = blobs(seed);
        assert_partitioned_or_flagged(with_cell(data.x, 1e6), data.labels, ICA_FLAG_OUTLIERS);
    }
}

/* Twenty distant blobs in fifty dimensions, where the grand mean attracts the centres. */
TEST(high_dimension)
{
    set_options("clusters=20 components=0 fuzzifier=2");
    FOR_SEEDS (seed) {
        generator random = {seed};
        matrix labels = repeated_rows(identity(20), filled(20, 1, 20));
        matrix x = plus(product(labels, scaled(random_normals(&random, 20, 50), 10)),
                        random_normals(&random, 400, 50));
        assert_partitioned_or_flagged(x, labels, ICA_FLAG_MERGED_CLUSTERS);
    }
}

/* So many that careless starts miss one, and no flag would show it. */
TEST(twenty_blobs_each_get_a_cluster)
{
    set_options("clusters=20 components=0");
    for (int seed = 0; seed < 10; seed++) {
        describe("seed %d", seed);
        generator random = {seed};
        matrix labels = repeated_rows(identity(20), filled(20, 1, 20));
        matrix x = plus(product(labels, scaled(random_normals(&random, 20, 10), 6)),
                        random_normals(&random, 400, 10));
        const ica_model *model = project(ica_fcv, data_of(x, NONE, NONE));
        assert_true(same_partition(memberships_of(model, x, NONE), labels));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(control),
        LISTED(nan_cell),
        LISTED(inf_cell),
        LISTED(one_row),
        LISTED(identical_rows),
        LISTED(m_one),
        LISTED(m_below_one),
        LISTED(m_near_one),
        LISTED(constant_column),
        LISTED(points_on_centres),
        LISTED(offset_1e9),
        LISTED(scale_1e_minus_13),
        LISTED(scale_1e_minus_160),
        LISTED(scale_1e_plus_160),
        LISTED(huge_outlier),
        LISTED(high_dimension),
        LISTED(twenty_blobs_each_get_a_cluster),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "support.h"

static planted heavy_tailed(uint64_t seed, int64_t rows)
{
    return mixture(seed, rows, "LLL");
}

static planted mixed_tails(uint64_t seed, int64_t rows)
{
    return tall_mixture(seed, rows, "LULU", 5);
}

/* Two criteria that follow two of the four sources, with noise. */
static planted guided(uint64_t seed, int64_t rows)
{
    generator random = {~seed};
    planted data = mixture(seed, rows, "LULU");
    matrix noise = scaled(random_normals(&random, rows, 2), 0.5);
    data.y = plus(product(columns_of(data.sources, 0, 2), random_mixing(&random, 2, 2)), noise);
    return data;
}

/* The three planes, each row moved off its plane by a criterion. */
static planted shifted_planes(uint64_t seed, int64_t rows)
{
    generator random = {~seed};
    planted data = three_planes(seed, rows);
    data.y = random_normals(&random, rows, 1);
    data.x = plus(data.x, product(data.y, random_normals(&random, 1, 5)));
    return data;
}

/* Two distant groups of different sizes, so that their order is certain. */
static planted unequal_regimes(uint64_t seed, int64_t rows)
{
    planted data = two_distant_regimes(seed, rows);
    planted odd = two_distant_regimes(~seed, rows);
    for (int64_t row = 0; row + 1 < rows; row += 8) {
        assign(rows_of(data.x, row, 1), rows_of(odd.x, row + 1, 1));
        assign(rows_of(data.y, row, 1), rows_of(odd.y, row + 1, 1));
        assign(rows_of(data.labels, row, 1), rows_of(odd.labels, row + 1, 1));
    }
    return data;
}

/* AMICA's likelihood is smooth on these. Sharp peaks give it kinks, which magnify rounding. */
static planted flat_sources(uint64_t seed, int64_t rows)
{
    return mixture(seed, rows, "UUU");
}

/* A third of the rows have another, louder square mixing. */
static planted two_mixings(uint64_t seed, int64_t rows)
{
    planted data = flat_sources(seed, rows);
    assign(rows_of(data.x, 0, rows / 3), scaled(flat_sources(~seed, rows / 3).x, 4));
    return data;
}

const recipe recipes[] = {
    {"pca", mixed_tails, ica_whiten, nullptr, ""},
    {"standardized pca", mixed_tails, ica_whiten, nullptr, "standardize=on components=3"},
    {"pca by evidence", mixed_tails, ica_whiten, nullptr, "components=mle"},
    {"zca", heavy_tailed, ica_whiten, nullptr, "whitening=zca"},
    {"oja", mixed_tails, ica_whiten, nullptr, "whitening=oja components=2"},
    {"rpca", guided, ica_rpca, nullptr, ""},
    {"residual pca", guided, ica_residual_pca, nullptr, "components=2"},
    {"x-only filter", guided, ica_residual_pca, nullptr, "residual=project"},
    {"fcv", three_planes, ica_fcv, nullptr, "clusters=3"},
    {"entropy c-means", unequal_regimes, ica_fcv, nullptr, "components=0 fuzziness=20"},
    {"c-means", unequal_regimes, ica_fcv, nullptr, "components=0 fuzzifier=2"},
    {"local rpca", unequal_regimes, ica_local_rpca, nullptr, ""},
    {"local rpca by the paper", unequal_regimes, ica_local_rpca, nullptr, "objective=paper"},
    {"chosen regimes", unequal_regimes, ica_local_rpca, nullptr,
     "clusters=choose cluster_restarts=3"},
    {"local rpca by residuals", two_regimes, ica_local_rpca, nullptr, "objective=residual"},
    {"local residual pca", shifted_planes, ica_residual_pca, nullptr, "clusters=3"},
    {"fast ica", mixed_tails, nullptr, ica_fastica, ""},
    {"symmetric fast ica", mixed_tails, nullptr, ica_fastica, "algorithm=symmetric contrast=exp"},
    {"deflation", mixed_tails, nullptr, ica_fastica, "algorithm=deflation"},
    {"infomax", heavy_tailed, nullptr, ica_infomax, "extended=off"},
    {"extended infomax", mixed_tails, nullptr, ica_infomax, ""},
    {"amica", flat_sources, nullptr, ica_amica, "precision=float64 max_iter=300"},
    {"amica with two models, cut short", two_mixings, nullptr, ica_amica,
     "precision=float64 max_iter=4 clusters=2 cluster_restarts=1 reject=3 reject_rounds=1"},
    {"nonlinear pca", heavy_tailed, nullptr, ica_nonlinear_pca, ""},
    {"sobi", autoregressive, nullptr, ica_sobi, ""},
    {"jade", mixed_tails, nullptr, ica_jade, ""},
    {"consensus", heavy_tailed, nullptr, ica_fastica, "consensus=on restarts=3 sign=skewness"},
    {"residual pca + fast ica", guided, ica_residual_pca, ica_fastica, "components=2"},
    {"fuzzy fast ica", three_planes, ica_fcv, ica_fastica, "clusters=3 contrast=kurtosis"},
    {"switching pursuit", unequal_regimes, ica_local_rpca, ica_fastica, "degree=3"},
    {nullptr, nullptr, nullptr, nullptr, nullptr}};

int depends_on_positions(const recipe *plan)
{
    return plan->rotation == ica_sobi || strstr(plan->options, "consensus");
}

static planted dependent_sources(uint64_t seed, int64_t rows)
{
    return scaled_mixture(seed, rows, "LLLLLLLLLLLLUU", 12);
}

const recipe annealed_recipe = {"annealed", dependent_sources, nullptr, ica_fastica, ""};

static planted slow_sources(uint64_t seed, int64_t rows)
{
    planted data = mixture(1, rows, "LLLL");
    FOR_CELLS (data.sources, row, col)
        *at(data.sources, row, col) += row > 0 ? 0.5 * *at(data.sources, row - 1, col) : 0;
    FOR_CELLS (columns_of(data.sources, 0, 2), row, col)
        *at(data.sources, row, col) = row > 0 ? 0.99 * *at(data.sources, row - 1, col) +
                                                    0.02 * pow(*at(data.sources, row, col), 3)
                                              : 0;
    data.x = product(data.sources, transposed(data.mixing));
    for (int row = 0; row < 200 && seed == 1; row++)
        *at(data.x, 1750 + row, 2) += 150 * exp(-row / 40.0);
    if (seed == 2)
        assign(rows_of(data.x, 1500, 600), filled(600, 4, 4));
    return data;
}

const recipe doubtful_recipe = {"doubtful", slow_sources, nullptr, ica_fastica, ""};

int begin_recipe(const recipe *plan)
{
    reset_options();
    if (!plan->name)
        return 0;
    describe("%s", plan->name);
    set_options(plan->options);
    return 1;
}

ica_status run_recipe(ica_ctx *ctx, const recipe *plan, const ica_data *data, ica_model **out)
{
    if (!plan->rotation)
        return plan->projection(ctx, data, out);
    ica_model *base = nullptr;
    *out = nullptr;
    ica_status status = plan->projection ? plan->projection(ctx, data, &base) : ICA_OK;
    if (status == ICA_OK)
        status = plan->rotation(ctx, data, base, out);
    ica_model_free(base);
    return status;
}

const ica_model *follow(const recipe *plan, const ica_data *data)
{
    ica_model *model = nullptr;
    assert_ok(run_recipe(context(), plan, data, &model));
    return owned(model);
}

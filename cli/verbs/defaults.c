#include "verbs/defaults.h"

#include <math.h>

/* Restarts are what gives each component a stability. The default is as many as keep one iteration
 * of them all within this many multiplications. */
constexpr double RESTART_BUDGET = 5e8;
/* Stability is a mean over the other starts, so it takes two of those to mean anything. */
constexpr int MOST_DEFAULT_STARTS = 8;
constexpr int FEWEST_USEFUL_STARTS = 3;

constexpr int DEFAULT_FOLDS = 5;
/* Each fold is a whole fit. With about so many multiplications in a pass, all take some seconds. */
constexpr double GLOBAL_FOLD_BUDGET = 2e9;
constexpr double LOCAL_FOLD_BUDGET = 1e8;
/* Reading a row and its memberships costs as much as the products of this many more columns. */
constexpr int COLUMNS_OF_OVERHEAD = 10;
/* The eigenvectors of a covariance cost as much as this many more rows for each column. */
constexpr int ROWS_FOR_EIGENVECTORS = 10;
/* Stands for the number that --clusters choose will find. */
constexpr int LIKELY_CLUSTERS = 4;

static bool is_given(const cli_arguments *arguments, const char *key)
{
    return g_hash_table_contains(arguments->options_given, key);
}

static int64_t default_starts(const ica_model *base, int64_t rows)
{
    double cost = 1;
    for (int64_t cluster = 0; cluster < ica_model_clusters(base); cluster++)
        cost += (double)rows * pow((double)ica_model_components(base, cluster), 2);
    int64_t starts = (int64_t)fmin(RESTART_BUDGET / cost, MOST_DEFAULT_STARTS);
    return starts >= FEWEST_USEFUL_STARTS ? starts : 1;
}

ica_status choose_starts(const cli_arguments *arguments, cli_method method, const ica_model *base,
                         int64_t rows, int64_t *starts)
{
    int64_t consensus;
    if (!stage_reads(method.rotation, "restarts") ||
        (ica_get_int(arguments->ctx, "consensus", &consensus) == ICA_OK && consensus))
        return ICA_OK;
    if (is_given(arguments, "initial_rotation"))
        *starts = 1;
    else if (!is_given(arguments, "restarts"))
        *starts = default_starts(base, rows);
    else if (ica_get_int(arguments->ctx, "restarts", starts) != ICA_OK)
        return ICA_OK;
    return ica_set_int(arguments->ctx, "restarts", *starts);
}

int64_t default_folds(const cli_arguments *arguments, cli_method method, int64_t rows,
                      int64_t columns)
{
    /* Given memberships may have seen the rows that a fold holds out. */
    if (!stage_reads(method.projection, "folds") || is_given(arguments, "folds") ||
        is_given(arguments, "initial_memberships"))
        return 0;
    double pass = (double)(rows + ROWS_FOR_EIGENVECTORS * columns) *
                  pow((double)(columns + COLUMNS_OF_OVERHEAD), 2);
    if (!stage_reads(method.projection, "clusters"))
        return pass <= GLOBAL_FOLD_BUDGET ? DEFAULT_FOLDS : 0;
    int64_t clusters;
    if (arguments->previous)
        clusters = ica_model_clusters(arguments->previous);
    else if (ica_get_int(arguments->ctx, "clusters", &clusters) != ICA_OK)
        clusters = LIKELY_CLUSTERS;
    return pass * (double)clusters <= LOCAL_FOLD_BUDGET ? DEFAULT_FOLDS : 0;
}

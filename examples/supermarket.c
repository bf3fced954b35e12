/* Finds what drives two supermarkets' customers: section 4.2 of the local ICA paper, on generated
 * data with the layout and the weekday means of the paper's.
 *
 * Fuzzy c-varieties treats all thirteen columns alike, so some of its components have nothing to
 * do with the customers. With the customers as criteria, every component has. */
#include <math.h>

#include "example.h"
#include "generators.h"

enum { CLUSTERS = 2, COMPONENTS = 2 };

typedef struct table {
    double correlations[CLUSTERS][SHOP_COLUMNS][COMPONENTS];
    double constant[CLUSTERS][SHOP_COLUMNS];
    double days[CLUSTERS];
} table;

/* Adding 0 keeps a tiny negative value from printing as -0.00. */
static double in_hundredths(double value)
{
    return round(100 * value) / 100 + 0;
}

static void print_table(const table *result)
{
    printf("%-14s", "");
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        printf("  Cluster %d: %3.0f days", cluster + 1, result->days[cluster]);
    printf("\n%-14s", "");
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        printf("  %9s %9s", "IC1", "IC2");

    for (int column = 0; column < SHOP_COLUMNS; column++) {
        printf("\n%-14s", shop_names[column]);
        for (int cluster = 0; cluster < CLUSTERS; cluster++) {
            const double *pair = result->correlations[cluster][column];
            if (result->constant[cluster][column] != 0)
                printf("  %9s %9s", "-", "-");
            else
                printf("  %9.2f %9.2f", in_hundredths(pair[0]), in_hundredths(pair[1]));
        }
    }
    printf("\n");
}

/* Runs Fuzzy Fast ICA in each cluster of `local`, and correlates its components with the data. */
static table analyse(ica_ctx *ctx, const ica_data *data, const ica_model *local)
{
    table result;
    ica_model *model = NULL;
    check(ctx, ica_fastica(ctx, data, local, &model));
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        ica_matrix correlations =
            ica_rows_f64(*result.correlations[cluster], SHOP_COLUMNS, COMPONENTS);
        ica_matrix constant = ica_rows_f64(result.constant[cluster], SHOP_COLUMNS, 1);
        check(ctx, ica_correlations(ctx, model, cluster, data, &correlations, &constant));
        check(ctx, ica_model_get_real(ctx, model, cluster, "size", &result.days[cluster]));
    }
    print_table(&result);
    print_flags(model);
    ica_model_free(model);
    return result;
}

/* How strongly the component that says least about the customers is tied to a supermarket. */
static double weakest_tie(const table *result)
{
    double weakest = 1;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        const double (*shops)[COMPONENTS] = result->correlations[cluster] + SHOP_VARIABLES;
        for (int component = 0; component < COMPONENTS; component++)
            weakest = fmin(weakest, fmax(fabs(shops[0][component]), fabs(shops[1][component])));
    }
    return weakest;
}

int main(void)
{
    static double days[SHOP_DAYS][SHOP_COLUMNS];
    generate_supermarkets(1, *days);

    /* Views borrow memory, and the row stride lets x and y share one table. */
    ica_matrix all = ica_rows_f64(*days, SHOP_DAYS, SHOP_COLUMNS);
    ica_matrix x = {*days, SHOP_DAYS, SHOP_VARIABLES, SHOP_COLUMNS, 1, ICA_FLOAT64};
    ica_matrix y = {*days + SHOP_VARIABLES, SHOP_DAYS, SHOP_CRITERIA, SHOP_COLUMNS, 1, ICA_FLOAT64};

    ica_ctx *ctx = new_context();
    ica_data *without_criteria = NULL;
    ica_data *with_criteria = NULL;
    ica_model *varieties = NULL;
    ica_model *regressions = NULL;
    check(ctx, ica_data_new(ctx, &all, NULL, NULL, &without_criteria));
    check(ctx, ica_data_new(ctx, &x, &y, NULL, &with_criteria));
    check(ctx, ica_set_int(ctx, "clusters", CLUSTERS));
    check(ctx, ica_set_int(ctx, "components", COMPONENTS));
    check(ctx, ica_set_text(ctx, "standardize", "on"));
    check(ctx, ica_set_text(ctx, "contrast", "kurtosis"));

    printf("Correlations of local independent components with %d days of generated data.\n"
           "A dash marks a variable that is constant over a cluster's days.\n",
           SHOP_DAYS);

    printf("\nFuzzy c-varieties + Fuzzy Fast ICA, as in the paper's Table 1\n\n");
    check(ctx, ica_set_real(ctx, "fuzziness", 0.2));
    check(ctx, ica_fcv(ctx, without_criteria, &varieties));
    table unguided = analyse(ctx, without_criteria, varieties);

    printf("\nLocal regression-PCA on the customers + Fuzzy Fast ICA, as in its Table 3\n\n");
    check(ctx, ica_set_real(ctx, "fuzziness", 0.1));
    check(ctx, ica_local_rpca(ctx, with_criteria, &regressions));
    table guided = analyse(ctx, with_criteria, regressions);

    printf("\nWeakest tie of a component to a supermarket: %.2f without criteria, %.2f with.\n",
           weakest_tie(&unguided), weakest_tie(&guided));

    ica_model_free(regressions);
    ica_model_free(varieties);
    ica_data_free(with_criteria);
    ica_data_free(without_criteria);
    ica_ctx_free(ctx);
    require(weakest_tie(&guided) >= 0.6, "every component should be tied to a supermarket");
    require(weakest_tie(&unguided) < weakest_tie(&guided),
            "the criteria should strengthen the ties");
    for (int day = 0; day < 7; day++)
        require(guided.constant[0][1 + day] != is_busy_day(day),
                "the first cluster should hold the busy days, and no others");
    return 0;
}

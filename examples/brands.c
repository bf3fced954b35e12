/* Market structure from a generated brand survey, after Weingessel, Natter and Hornik (1998).
 *
 *     brands                  one survey: ICA gives each dimension to one brand, and PCA does not
 *     brands monte-carlo      many surveys, over numbers of respondents, dimensions and brands
 *
 * Purity is the mean correlation between a dimension and the use of the brand matched to it. */
#include <string.h>

#include "example.h"
#include "generators.h"
#include "scores.h"

enum { PCA, NONLINEAR_PCA, FAST_ICA, METHODS };
enum { MOST_RESPONDENTS = 3000, MOST_COLUMNS = 30, MOST_BRANDS = 10, SURVEYS = 8 };

static const char *const method_names[METHODS] = {"PCA", "Nonlinear PCA", "Fast ICA"};

typedef struct study {
    const survey_design *design;
    int respondents;
    int dimensions;
} study;

typedef struct outcome {
    int brands[MOST_BRANDS];
    double correlations[MOST_BRANDS];
    double purity;
} outcome;

/* Generates one survey and scores every method on it. */
static void run_study(ica_ctx *ctx, study plan, uint64_t seed, outcome outcomes[METHODS])
{
    static double answers[MOST_RESPONDENTS * MOST_COLUMNS];
    static double counts[MOST_RESPONDENTS * MOST_BRANDS];
    static double positions[MOST_RESPONDENTS * MOST_BRANDS];
    const survey_design *design = plan.design;
    ica_matrix x = ica_rows_f64(answers, plan.respondents, (int64_t)strlen(design->columns));
    ica_matrix uses = ica_rows_f64(counts, plan.respondents, design->brands);
    ica_matrix dimensions = ica_rows_f64(positions, plan.respondents, plan.dimensions);
    generate_survey(seed, design, plan.respondents, answers);
    count_brand_uses(&x, design->columns, design->brands, counts);

    ica_data *data = NULL;
    ica_model *models[METHODS];
    check(ctx, ica_data_new(ctx, &x, NULL, NULL, &data));
    check(ctx, ica_set_int(ctx, "components", plan.dimensions));
    check(ctx, ica_whiten(ctx, data, &models[PCA]));
    check(ctx, ica_nonlinear_pca(ctx, data, models[PCA], &models[NONLINEAR_PCA]));
    check(ctx, ica_fastica(ctx, data, models[PCA], &models[FAST_ICA]));

    for (int method = 0; method < METHODS; method++) {
        outcome *result = &outcomes[method];
        check(ctx, ica_transform(ctx, models[method], 0, &x, NULL, &dimensions));
        result->purity = match_columns(&dimensions, &uses, result->brands, result->correlations);
        ica_model_free(models[method]);
    }
    ica_data_free(data);
}

static void one_survey(ica_ctx *ctx)
{
    study plan = {&cleaner_survey, CLEANER_RESPONDENTS, 6};
    outcome outcomes[METHODS];
    run_study(ctx, plan, 1, outcomes);

    printf(
        "A generated survey of %d respondents: each dimension's brand, and their correlation\n\n",
        plan.respondents);
    for (int method = 0; method < METHODS; method++) {
        const outcome *result = &outcomes[method];
        printf("%-14s", method_names[method]);
        for (int i = 0; i < plan.dimensions; i++)
            printf("  %c %.2f", 'A' + result->brands[i], result->correlations[i]);
        printf("   purity %.3f\n", result->purity);
    }
    require(outcomes[PCA].purity < 0.9, "PCA should blend the brands");
    require(outcomes[NONLINEAR_PCA].purity > 0.96 && outcomes[FAST_ICA].purity > 0.96,
            "ICA should give each dimension to one brand");
}

static void monte_carlo(ica_ctx *ctx)
{
    static const double shares[MOST_BRANDS] = {.08, .13, .10, .12, .12, .09, .14, .11, .10, .13};
    const survey_design *seven = &cleaner_survey;
    const survey_design three = {"AAABBBCCC", shares, 3, 0.6};
    const survey_design ten = {"AAABBBCCCDDDEEEFFFGGGHHHIIIJJJ", shares, 10, 0.6};
    const study plans[] = {{seven, 100, 6},  {seven, 250, 6},  {seven, 831, 6},
                           {seven, 3000, 6}, {seven, 831, 2},  {seven, 831, 4},
                           {seven, 831, 7},  {&three, 831, 3}, {&ten, 831, 10}};

    printf("Mean purity over %d generated surveys\n\nRespondents  Brands  Dimensions", SURVEYS);
    for (int method = 0; method < METHODS; method++)
        printf("  %13s", method_names[method]);
    printf("\n");

    for (const study *plan = plans; plan < plans + sizeof plans / sizeof *plans; plan++) {
        double purity[METHODS] = {0};
        for (uint64_t seed = 1; seed <= SURVEYS; seed++) {
            outcome outcomes[METHODS];
            run_study(ctx, *plan, seed, outcomes);
            for (int method = 0; method < METHODS; method++)
                purity[method] += outcomes[method].purity / SURVEYS;
        }
        printf("%11d  %6d  %10d  %13.3f  %13.3f  %13.3f\n", plan->respondents, plan->design->brands,
               plan->dimensions, purity[PCA], purity[NONLINEAR_PCA], purity[FAST_ICA]);
        require(purity[NONLINEAR_PCA] > purity[PCA] && purity[FAST_ICA] > purity[PCA],
                "ICA should be purer than PCA");
    }
}

int main(int argc, char **argv)
{
    require(argc == 1 || (argc == 2 && strcmp(argv[1], "monte-carlo") == 0),
            "usage: brands [monte-carlo]");
    ica_ctx *ctx = new_context();
    if (argc == 1)
        one_survey(ctx);
    else
        monte_carlo(ctx);
    ica_ctx_free(ctx);
    return 0;
}

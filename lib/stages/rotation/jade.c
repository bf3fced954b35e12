/* Joint approximate diagonalisation of eigenmatrices (Cardoso and Souloumiac 1993), on the full set
 * of matrices of fourth cumulants. */
#include "pass/fourth_moments.h"
#include "stages/rotation/joint.h"
#include "stages/rotation/rotation.h"

#include <inttypes.h>
#include <math.h>

/* Memory grows as N^4 and a sweep's time as N^5. Here the matrices take 35 MB; at 128 they would
 * take 550 MB, and a fit some minutes. */
constexpr int64_t MOST_COMPONENTS = 64;

/* Matrix (k, l) holds cum(y_i, y_j, y_k, y_l), times root 2 where it stands for (l, k) too. */
static icai_stack cumulants_of(icai_call *call, icai_fourth_moments moments)
{
    int64_t size = moments.size;
    icai_stack stack = icai_new_stack(call, size, size * (size + 1) / 2);
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = 0; j <= i; j++) {
            double *entry = icai_stack_entry(&stack, i, j);
            for (int64_t k = 0; k < size; k++)
                for (int64_t l = 0; l <= k; l++) {
                    int gaussian = (i == j && k == l) + (i == k && j == l) + (i == l && j == k);
                    *entry++ = (icai_fourth_moment(&moments, j, i, l, k) - gaussian) *
                               (k == l ? 1 : M_SQRT2);
                }
        }
    return stack;
}

[[noreturn]] static void refuse(icai_call *call, int64_t components)
{
    icai_fail(call, ICA_ERR_OPTION,
              "JADE takes at most %" PRId64 " components, not %" PRId64
              ", since its time grows as their fifth power; ask for fewer, or use Fast ICA",
              MOST_COMPONENTS, components);
}

static icai_outcome solve(icai_call *call, icai_signal *signal, icai_goal goal,
                          icai_solution *solution)
{
    if (solution->w.rows > MOST_COMPONENTS)
        refuse(call, solution->w.rows);
    icai_begin_jointly(call, signal, goal, solution);
    icai_fourth_moments moments =
        icai_fourth_moments_of(call, signal, solution->w, signal->precision);
    icai_diagonalise_jointly(call, cumulants_of(call, moments), goal, solution);
    return ICAI_FOUND_SOURCES;
}

static icai_method choose_method(const icai_options *)
{
    return (icai_method){solve,
                         .tolerance = ICAI_JOINT_TOLERANCE,
                         .limit = ICAI_DEFAULT_LIMIT,
                         .orthogonal = true,
                         .unsampled = true,
                         .most_components = MOST_COMPONENTS};
}

static ica_model *draft_refusal(icai_call *call, const void *components)
{
    refuse(call, *(const int64_t *)components);
}

/* What whitening would give at full rank; 0 if it is to choose. */
static int64_t components_asked(const icai_setting *components, const ica_data *data)
{
    int64_t columns = data->table.x.cols;
    return icai_is(components, "auto") ? columns : icai_min(icai_int_or(components, 0), columns);
}

ica_status ica_jade(ica_ctx *ctx, const ica_data *data, const ica_model *base, ica_model **out)
{
    /* Before whitening, which can take long on so many columns. */
    int64_t asked = ctx && data && !base ? components_asked(&ctx->options.components, data) : 0;
    if (asked > MOST_COMPONENTS)
        return icai_run_stage(ctx, "jade", draft_refusal, &asked, out);
    return icai_make_rotation(ctx, "jade", choose_method, data, base, out);
}

#include "stages/rotation/solver.h"

#include "core/progress.h"
#include "linalg/orthogonal.h"

icai_solution icai_new_solution(icai_call *call, int64_t components)
{
    return (icai_solution){.w = icai_identity(call, components),
                           .residuals = icai_zeros(call, 1, components),
                           .outputs.logcosh = icai_zeros(call, 1, components),
                           .outputs.fourth = icai_zeros(call, 1, components)};
}

void icai_keep_residuals(icai_solution *solution, icai_mat gradient)
{
    for (int64_t i = 0; i < gradient.rows; i++)
        solution->residuals.values[i] = icai_largest_magnitude(icai_row(gradient, i));
    solution->residual = icai_largest_magnitude(solution->residuals);
}

void icai_keep_output_stats(icai_solution *solution, const icai_scores *scores)
{
    icai_assign(solution->outputs.logcosh, scores->value);
    icai_assign(solution->outputs.fourth, scores->fourth);
    solution->outputs.current = true;
}

void icai_update_output_stats(icai_call *call, icai_signal *signal, icai_solution *solution)
{
    if (solution->outputs.current)
        return;
    icai_scores scores = icai_score(call, signal, icai_unit_rows(call, solution->w),
                                    (icai_request){ICAI_LOGCOSH, .against_signal = true});
    icai_keep_output_stats(solution, &scores);
}

void icai_copy_solution(icai_solution *to, icai_solution from)
{
    icai_assign(to->w, from.w);
    icai_assign(to->outputs.logcosh, from.outputs.logcosh);
    icai_assign(to->outputs.fourth, from.outputs.fourth);
    icai_assign(to->residuals, from.residuals);
    from.w = to->w;
    from.residuals = to->residuals;
    from.outputs.logcosh = to->outputs.logcosh;
    from.outputs.fourth = to->outputs.fourth;
    *to = from;
}

icai_outcome icai_run_method(icai_call *call, const icai_method *method, icai_signal *signal,
                             icai_goal goal, double share, icai_solution *solution)
{
    icai_mark mark = icai_here(call);
    icai_begin_run(call, share);
    solution->outputs.current = solution->converged = false;
    solution->sampling_noise = 0;
    icai_outcome outcome = method->solve(call, signal, goal, solution);
    icai_rewind(call, mark);
    return outcome;
}

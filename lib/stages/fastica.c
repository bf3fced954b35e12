/* Fast ICA: the two textbook iterations, and a descent to the same stationary points. */
#include "stages/fastica.h"

#include "core/progress.h"
#include "linalg/orthogonal.h"
#include "stages/descent.h"
#include "stages/rotation.h"

#include <math.h>
#include <stdlib.h>

static double knob(const char *name, double value)
{
    return getenv(name) ? atof(getenv(name)) : value;
}

typedef struct contrast {
    icai_contrast kind;
    double gain; /* G(y) is the kind's function of gain y, over gain */
} contrast;

static const contrast PLAIN_LOGCOSH = {ICAI_LOGCOSH, 1};

static contrast chosen_contrast(const icai_call *call)
{
    const icai_setting *name = &call->options->contrast;
    if (icai_is(name, "logcosh"))
        return (contrast){ICAI_LOGCOSH, call->options->logcosh_scale.real};
    return (contrast){icai_is(name, "kurtosis") ? ICAI_KURTOSIS : ICAI_EXP, 1};
}

static bool is_plain_logcosh(contrast g)
{
    return g.kind == ICAI_LOGCOSH && g.gain == 1;
}

/* E[G] for a Gaussian. The trapezoid rule converges geometrically on such an integral. */
static double gaussian_value(contrast g)
{
    if (g.kind != ICAI_LOGCOSH)
        return g.kind == ICAI_KURTOSIS ? 0.75 : 1 - sqrt(0.5);
    if (g.gain == 1)
        return ICAI_GAUSSIAN_LOGCOSH;
    double sum = 0, spacing = 0.125;
    for (int i = 1; i <= 64; i++)
        sum += log(cosh(g.gain * i * spacing)) * exp(-icai_square(i * spacing) / 2);
    return 2 * sum * spacing / sqrt(2 * M_PI) / g.gain;
}

static icai_scores score_with(icai_call *call, contrast g, icai_signal *signal, icai_mat w,
                              icai_request request)
{
    request.contrast = g.kind;
    if (g.gain == 1)
        return icai_score(call, signal, w, request);
    icai_scores scores = icai_score(call, signal, icai_scaled(call, w, g.gain), request);
    icai_scale(scores.value, 1 / g.gain);
    icai_scale(scores.slope, g.gain);
    icai_scale(scores.cross, request.against_signal ? 1 : 1 / g.gain);
    icai_scale(scores.curvature, 1 / g.gain);
    return scores;
}

/* The loss is minus the summed distances from Gaussian, and the gradient the skew part of the
 * signed E[g(y) y']. */
static icai_slope slope_with(icai_call *call, contrast g, const icai_scores *scores, icai_mat signs)
{
    icai_mat half = icai_between(call, icai_scaled(call, signs, 0.5), scores->cross, ICAI_NONE);
    return (icai_slope){icai_dot(signs, scores->value) - icai_sum(signs) * gaussian_value(g),
                        icai_plus(call, half, -1, icai_transposed(half))};
}

/* W <- orth(E[g(y) z'] - E[g'(y)] W). If `impatient`, it stops as soon as the steps stall. */
static void iterate_symmetric(icai_call *call, contrast g, icai_signal *signal, icai_goal goal,
                              bool impatient, icai_solution *solution)
{
    double best_gain = 0;
    for (int64_t taken = 0;; taken++, solution->iterations++) {
        icai_mark mark = icai_here(call);
        icai_scores scores = score_with(call, g, signal, solution->w, (icai_request){0});
        icai_slope slope =
            slope_with(call, g, &scores, icai_tail_signs(call, solution->w, &scores));
        double gain = taken > 0 ? solution->loss - slope.loss : 0;
        double residual = icai_largest_magnitude(slope.gradient);
        bool stalled = taken > 1 && gain < knob("STALL", 0.01) * fabs(slope.loss) &&
                       residual > 0.5 * solution->residual;
        best_gain = fmax(best_gain, gain);
        solution->loss = slope.loss;
        solution->residual = residual;
        solution->converged = icai_meets(call, signal, residual, scores.noise, goal.tolerance);
        if (is_plain_logcosh(g))
            icai_describe_from(solution, &scores);
        icai_report(call, solution->iterations, solution->loss, residual, goal.tolerance);
        if (solution->converged || solution->iterations >= goal.limit || (impatient && stalled))
            return;
        icai_add(icai_diagonal(scores.cross), -1, scores.slope);
        if (icai_largest_magnitude(scores.cross) < 1e-12)
            return;
        icai_assign(solution->w,
                    icai_orthonormal(call, icai_product(call, scores.cross, solution->w)));
        icai_rewind(call, mark);
    }
}

void icai_warm_up(icai_call *call, icai_signal *signal, icai_goal goal, icai_solution *solution)
{
    iterate_symmetric(call, PLAIN_LOGCOSH, signal, goal, true, solution);
    solution->described = false;
}

static void solve_symmetric(icai_call *call, icai_signal *signal, icai_goal goal,
                            icai_solution *solution)
{
    icai_assign(solution->w, icai_orthonormal(call, solution->w));
    iterate_symmetric(call, chosen_contrast(call), signal, goal, false, solution);
}

/* One vector, kept orthogonal to the earlier ones. Returns E[G] at the last iterate. */
static double deflate(icai_call *call, icai_signal *signal, icai_goal goal, icai_mat earlier,
                      icai_solution *one)
{
    contrast g = chosen_contrast(call);
    icai_assign(one->w, icai_unit_rows(call, icai_deflated(call, one->w, earlier)));
    for (;; one->iterations++) {
        icai_mark mark = icai_here(call);
        icai_scores scores =
            score_with(call, g, signal, one->w, (icai_request){.against_signal = true});
        icai_mat update = icai_deflated(
            call, icai_plus(call, scores.cross, -scores.slope.values[0], one->w), earlier);
        one->loss = -fabs(scores.value.values[0] - gaussian_value(g));
        one->residual = icai_length(icai_plus(call, update, -icai_dot(update, one->w), one->w));
        one->converged = icai_meets(call, signal, one->residual, scores.noise, goal.tolerance);
        icai_report(call, one->iterations, one->loss, one->residual, goal.tolerance);
        bool last = earlier.rows + 1 == earlier.cols;
        one->converged |= last;
        if (one->converged || one->iterations >= goal.limit || icai_length(update) < 1e-12)
            return one->loss;
        icai_assign(one->w, icai_unit_rows(call, update));
        icai_rewind(call, mark);
    }
}

/* Its iterations are those of the slowest vector. */
static void solve_deflation(icai_call *call, icai_signal *signal, icai_goal goal,
                            icai_solution *solution)
{
    int64_t already = solution->iterations;
    ica_type precision = signal->precision;
    solution->loss = solution->residual = 0;
    solution->converged = true;
    for (int64_t n = 0; n < solution->w.rows; n++) {
        icai_mark mark = icai_here(call);
        icai_solution one = {.w = icai_row(solution->w, n), .iterations = already};
        signal->precision = precision;
        solution->loss += deflate(call, signal, goal, icai_row_range(solution->w, 0, n), &one);
        solution->iterations = icai_max(solution->iterations, one.iterations);
        solution->residual = fmax(solution->residual, one.residual);
        solution->converged &= one.converged;
        icai_rewind(call, mark);
    }
}

static icai_scores score(icai_call *call, icai_signal *signal, icai_mat w, bool curvature)
{
    return score_with(call, chosen_contrast(call), signal, w,
                      (icai_request){.curvature = curvature});
}

static icai_slope slope(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs)
{
    (void)w;
    return slope_with(call, chosen_contrast(call), scores, signs);
}

/* The second derivative for turning each pair of outputs by itself. Without the measured curvature
 * it takes them to be independent. */
static icai_mat hessian(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs)
{
    icai_mat own = icai_zeros(call, w.rows, w.rows);
    for (int64_t i = 0; i < w.rows; i++)
        for (int64_t j = 0; j < w.rows; j++) {
            double curvature = scores->curvature.values ? ICAI_AT(scores->curvature, i, j)
                                                        : scores->slope.values[i];
            ICAI_AT(own, i, j) = signs.values[i] * (curvature - ICAI_AT(scores->cross, i, i)) / 2;
        }
    icai_mat pairs = icai_plus(call, own, 1, icai_transposed(own));
    double least = knob("LEAST", 0.01);
    for (int64_t i = 0; i < w.rows * w.rows; i++)
        pairs.values[i] = 1 / fmax(fabs(pairs.values[i]), least);
    return pairs;
}

static icai_mat divide(icai_call *call, icai_mat reciprocals, icai_mat gradient)
{
    icai_mat result = icai_copy(call, gradient);
    for (int64_t i = 0; i < result.rows * result.cols; i++)
        result.values[i] *= reciprocals.values[i];
    return result;
}

/* exp(E) W to second order, then back onto the orthogonal matrices. */
static icai_mat turn(icai_call *call, icai_mat w, icai_mat step)
{
    icai_mat first = icai_product(call, step, w);
    icai_mat turned = icai_plus(call, w, 1, first);
    icai_add(turned, 0.5, icai_product(call, step, first));
    return icai_orthonormal(call, turned);
}

static void solve_auto(icai_call *call, icai_signal *signal, icai_goal goal,
                       icai_solution *solution)
{
    contrast g = chosen_contrast(call);
    icai_assign(solution->w, icai_orthonormal(call, solution->w));
    if (goal.from_random) {
        iterate_symmetric(call, g, signal, goal, true, solution);
        if (solution->converged)
            return;
    }
    icai_landscape rotations = {score, icai_tail_signs,    slope, hessian, divide,
                                turn,  is_plain_logcosh(g)};
    icai_descend(call, &rotations, signal, goal, solution);
}

static icai_method choose_method(const icai_options *options)
{
    const icai_setting *algorithm = &options->algorithm;
    return (icai_method){icai_is(algorithm, "symmetric")   ? solve_symmetric
                         : icai_is(algorithm, "deflation") ? solve_deflation
                                                           : solve_auto,
                         .tolerance = 1e-5, .limit = 2000, .orthogonal = true};
}

ica_status ica_fastica(ica_ctx *ctx, const ica_data *data, const ica_model *base, ica_model **out)
{
    return icai_make_rotation(ctx, "fastica", choose_method, data, base, out);
}

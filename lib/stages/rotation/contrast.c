#include "stages/rotation/contrast.h"

#include <math.h>

/* As for log cosh, sqrt(Var G - Cov(G, y^2)^2 / 2) for a Gaussian y: sqrt(24) / 4 for y^4 / 4,
 * and 0.12186 for exp(-y^2 / 2). */
constexpr double KURTOSIS_DEVIATION = 1.225;
constexpr double EXP_DEVIATION = 0.122;

/* Outputs look Gaussian with over a fifth of the outputs within three standard errors of a
 * Gaussian. Without Gaussian sources, the work is within 7% for 1 to 9 errors, and for a half to
 * a fifteenth. */
constexpr double STANDARD_ERRORS = 3;
constexpr int64_t ONE_IN = 5;

icai_contrast icai_chosen_contrast(const icai_call *call)
{
    const icai_setting *name = &call->options->contrast;
    if (icai_is(name, "logcosh"))
        return (icai_contrast){ICAI_LOGCOSH, call->options->logcosh_scale.real};
    return (icai_contrast){icai_is(name, "kurtosis") ? ICAI_KURTOSIS : ICAI_EXP, 1};
}

bool icai_is_plain_logcosh(icai_contrast g)
{
    return g.kind == ICAI_LOGCOSH && g.gain == 1;
}

/* The trapezoid rule converges geometrically on such an integral: out to 8 deviations at this
 * spacing, it is within 1e-12 for gains of 1 to 2. */
double icai_gaussian_value(icai_contrast g)
{
    /* E[y^4 / 4] and E[1 - exp(-y^2 / 2)] for a standard Gaussian y. */
    if (g.kind != ICAI_LOGCOSH)
        return g.kind == ICAI_KURTOSIS ? 0.75 : 1 - sqrt(0.5);
    if (g.gain == 1)
        return ICAI_GAUSSIAN_LOGCOSH;
    double sum = 0, spacing = 0.125;
    for (int i = 1; i <= 64; i++)
        sum += log(cosh(g.gain * i * spacing)) * exp(-icai_square(i * spacing) / 2);
    return 2 * sum * spacing / sqrt(2 * M_PI) / g.gain;
}

bool icai_look_gaussian(icai_contrast g, const icai_scores *scores, double rows)
{
    double deviation = g.kind == ICAI_KURTOSIS ? KURTOSIS_DEVIATION
                       : g.kind == ICAI_EXP    ? EXP_DEVIATION
                                               : ICAI_LOGCOSH_DEVIATION * g.gain;
    double gaussian = icai_gaussian_value(g), noise = STANDARD_ERRORS * deviation / sqrt(rows);
    int64_t like_gaussian = 0;
    for (int64_t i = 0; i < scores->value.cols; i++)
        like_gaussian += fabs(scores->value.values[i] - gaussian) < noise;
    return like_gaussian > 1 && ONE_IN * like_gaussian > scores->value.cols;
}

icai_scores icai_score_by(icai_call *call, icai_contrast g, icai_signal *signal, icai_mat w,
                          icai_request request)
{
    request.contrast = g.kind;
    if (g.gain == 1)
        return icai_score(call, signal, w, request);
    icai_scores scores = icai_score(call, signal, icai_scaled(call, w, g.gain), request);
    icai_scale(scores.value, 1 / g.gain);
    icai_scale(scores.derivative, g.gain);
    icai_scale(scores.cross, request.against_signal ? 1 : 1 / g.gain);
    icai_scale(scores.curvature, 1 / g.gain);
    return scores;
}

icai_loss icai_loss_by(icai_call *call, icai_contrast g, const icai_scores *scores, icai_mat signs)
{
    icai_mat half =
        icai_scale_rows_cols(call, icai_scaled(call, signs, 0.5), scores->cross, ICAI_NONE);
    return (icai_loss){icai_dot(signs, scores->value) - icai_sum(signs) * icai_gaussian_value(g),
                       icai_plus(call, half, -1, icai_transposed(half))};
}

#include "pass/density.h"

#include <math.h>

icai_term *icai_terms_of(icai_call *call, icai_mat densities)
{
    if (!densities.values)
        return nullptr;
    icai_term *terms = ICAI_NEW(call, icai_term, densities.rows * ICAI_TERMS);
    for (int64_t i = 0; i < densities.rows; i++)
        for (int t = 0; t < ICAI_TERMS; t++) {
            double beta = ICAI_AT(densities, i, ICAI_BETA + t);
            double rho = ICAI_AT(densities, i, ICAI_RHO + t);
            /* Not lgamma(), which writes to a global. */
            double height =
                ICAI_AT(densities, i, ICAI_ALPHA + t) * beta / (2 * tgamma(1 + 1 / rho));
            terms[i * ICAI_TERMS + t] =
                (icai_term){log(height), ICAI_AT(densities, i, ICAI_MU + t), beta, rho};
        }
    return terms;
}

void icai_transform_density(icai_mat density, double center, double factor)
{
    for (int t = 0; t < ICAI_TERMS; t++) {
        ICAI_AT(density, 0, ICAI_MU + t) = factor * (ICAI_AT(density, 0, ICAI_MU + t) - center);
        ICAI_AT(density, 0, ICAI_BETA + t) /= fabs(factor);
    }
}

bool icai_are_densities(icai_mat densities)
{
    bool valid = densities.cols == ICAI_SHAPE;
    for (int64_t i = 0; valid && i < densities.rows; i++)
        for (int t = 0; t < ICAI_TERMS; t++) {
            double rho = ICAI_AT(densities, i, ICAI_RHO + t);
            valid &= ICAI_AT(densities, i, ICAI_ALPHA + t) > 0 &&
                     ICAI_AT(densities, i, ICAI_BETA + t) > 0 && rho >= 1 && rho <= 2;
        }
    return valid;
}

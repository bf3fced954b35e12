/* Sources' densities as a model stores them: mixtures of generalized Gaussians,
 *
 *     p(y) = sum_t alpha_t beta_t exp(-|beta_t (y - mu_t)|^rho_t) / (2 Gamma(1 + 1 / rho_t))
 */
#ifndef ICAI_DENSITY_H
#define ICAI_DENSITY_H

#include "kernels/kernels.h"
#include "linalg/matrix.h"

/* A source's row of ICAI_SHAPE values has every term's alpha, then every mu, and so on. These are
 * the first column of each. */
enum {
    ICAI_ALPHA = 0,
    ICAI_MU = ICAI_TERMS,
    ICAI_BETA = 2 * ICAI_TERMS,
    ICAI_RHO = 3 * ICAI_TERMS
};

/* Operations to evaluate one source's density at one row, counted in the kernel. */
enum { ICAI_DENSITY_WORK = 200 };

/* As the kernels take them; NULL if `densities` is absent. */
icai_term *icai_terms_of(icai_call *call, icai_mat densities);

/* Turns one row, the density of y, into that of factor (y - center). */
void icai_transform_density(icai_mat density, double center, double factor);

/* Whether the shape is right, and every parameter in its range. */
bool icai_are_densities(icai_mat densities);

#endif

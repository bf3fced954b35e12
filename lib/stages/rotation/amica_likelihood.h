/* AMICA's pass: the likelihood of a mixture, its gradient, and what stands in for its Hessian. */
#ifndef ICAI_AMICA_LIKELIHOOD_H
#define ICAI_AMICA_LIKELIHOOD_H

#include "pass/signal.h"
#include "stages/rotation/amica_mixture.h"

typedef struct icai_likelihood_request {
    /* A row whose log-likelihood is under the floor is rejected: it counts as the floor, and so
     * pulls on nothing. With minus infinity, none is. */
    double floor;
    bool by_row; /* rows are judged one by one even where a single model would not need it */
    bool information;
} icai_likelihood_request;

/* Means over the rows. Those for a model are under its memberships. */
typedef struct icai_likelihood {
    double loss; /* minus the log-likelihood */
    icai_mixture gradient;
    icai_mat sizes;     /* each model's part of the weight; rejected rows are in none */
    icai_mat costs;     /* models by sources: each density's part of the loss */
    icai_mat means;     /* the same */
    icai_mat variances; /* the same */

    /* If asked for, Fisher's information about each source's shape: squares of side ICAI_SHAPE, one
     * under another, and model after model. */
    icai_mat information;

    /* If rows were judged: the deviation of the log-likelihood among those kept, and the number
     * rejected. */
    double deviation;
    int64_t rejected;
} icai_likelihood;

icai_likelihood icai_likelihood_of(icai_call *call, icai_signal *signal, icai_mixture mixture,
                                   icai_likelihood_request request);

/* Over the rows that were kept. */
double icai_mean_log_likelihood(const icai_likelihood *likelihood, double floor);

#endif

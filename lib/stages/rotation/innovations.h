/* A second estimate of the sources, from their innovations: what each one's own past does not
 * predict. A slow source has far more independent innovations
 * than rows, and a Gaussian process has Gaussian ones. The scores are fitted to each density, so
 * it also sees sources that log cosh is blind to. */
#ifndef ICAI_INNOVATIONS_H
#define ICAI_INNOVATIONS_H

#include "pass/signal.h"

typedef struct icai_second_estimate {
    icai_mat correlations; /* of each output with each source found; absent if there are none */
    icai_mat variances;    /* of each source's error, as a squared angle */
    icai_mat errors;       /* standard errors by which its innovations differ from Gaussian */
    double rows;           /* that it rests on */
} icai_second_estimate;

/* Starts from the outputs W z. There is none if the rows are too few, or if they show that no
 * matrix makes them independent, for then two methods may rightly differ. */
icai_second_estimate icai_estimate_from_innovations(icai_call *call, const icai_signal *signal,
                                                    icai_mat w);

#endif

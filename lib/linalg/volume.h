/* How a matrix that need not be square scales volumes. */
#ifndef ICAI_VOLUME_H
#define ICAI_VOLUME_H

#include "linalg/matrix.h"

/* The log of the volume that the rows span: log det(a a') / 2, or the summed logs of the singular
 * values. It does not call the BLAS. */
double icai_log_volume(icai_call *call, icai_mat a);

#endif

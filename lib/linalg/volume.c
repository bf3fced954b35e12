#include "linalg/volume.h"

#include "core/progress.h"
#include "core/ranks.h"

#include <float.h>
#include <math.h>

/* The volume is the product of the lengths that Gram-Schmidt leaves. Each row is deflated twice,
 * since columns in very different units leave much rounding after once. */
double icai_log_volume(icai_call *call, icai_mat a)
{
    icai_mat basis = icai_copy(call, a);
    double sum = 0;
    for (int64_t i = 0; i < basis.rows; i++) {
        icai_look_for_cancel(call);
        icai_mat row = icai_row(basis, i);
        for (int64_t k = 0; k < 2 * i; k++)
            icai_add(row, -icai_dot(row, icai_row(basis, k % i)), icai_row(basis, k % i));
        double length = fmax(icai_length(row), DBL_MIN);
        icai_scale(row, 1 / length);
        sum += log(length);
    }
    icai_agree(call, &sum, 1);
    return sum;
}

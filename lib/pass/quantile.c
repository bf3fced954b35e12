#include "pass/quantile.h"

/* Hoare's selection, in linear time. */
double icai_quantile(double *values, int64_t count, double share)
{
    int64_t wanted = (int64_t)(share * (double)count);
    for (int64_t low = 0, high = count - 1; low < high;) {
        double pivot = values[wanted];
        int64_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        low = j < wanted ? i : low;
        high = wanted < i ? j : high;
    }
    return values[wanted];
}

/* Copying a sample of the rows into memory. */
#ifndef ICAI_GATHER_H
#define ICAI_GATHER_H

#include "pass/rows.h"

/* The bytes that icai_hold() would take. */
double icai_bytes_to_hold(const icai_rows *sample);

/* The same rows in memory. Only those of a reader are copied. */
icai_rows icai_hold(icai_call *call, icai_rows *sample);

/* Every rank's rows in one matrix, with the weights as a last column. */
icai_mat icai_gather(icai_call *call, icai_rows *sample);

#endif

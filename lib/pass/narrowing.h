/* Examining the rows of a table that has far more columns than an examination can use. */
#ifndef ICAI_NARROWING_H
#define ICAI_NARROWING_H

#include "pass/faults.h"

/* As icai_examine_rows(), in time and memory that do not grow with the columns. */
icai_finding icai_examine_any_width(icai_call *call, icai_column_stats *stats,
                                    icai_structure structure);

#endif

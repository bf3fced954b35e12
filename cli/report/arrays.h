/* A model's arrays and names, as the sections of a report read them. */
#ifndef CLI_REPORT_ARRAYS_H
#define CLI_REPORT_ARRAYS_H

#include "data/schema.h"

typedef struct cli_report {
    ica_ctx *ctx;
    const ica_model *model;
    int64_t clusters;
    cli_schema schema;
    GPtrArray *names; /* of the variables, then the criteria */
} cli_report;

/* A copy of a named array, stored column after column; empty if the model does not have it. */
GArray *report_array(const cli_report *report, int64_t cluster, const char *name);

/* The first value of an array; NaN if the model does not have it. */
double report_value(const cli_report *report, int64_t cluster, const char *name);

/* The clusters' arrays end to end, with `each` values for every component. */
GArray *report_by_component(const cli_report *report, const char *name, int64_t each);

/* Whether an array's value, which a file may have made anything, is a set of flags with this one.
 */
bool has_flag(double bits, uint32_t flag);

/* "cluster 1" for the first. The result is the caller's. */
char *cluster_name(int64_t cluster);

/* NaN past the end. */
double value_at(const GArray *values, int64_t index);

#endif

/* The model. A stage or the loader builds a draft in scratch; packing checks it and copies it into
 * the single block that the caller gets. */
#ifndef ICAI_MODEL_H
#define ICAI_MODEL_H

#include "pass/rule.h"

enum {
    ICAI_MOST_CLUSTERS = 1024,
    ICAI_MOST_METADATA = 256,
    ICAI_LONGEST_KEY = 255,
    ICAI_MOST_DEGREE = 5
};

/* An array that does not apply has NULL values. */
typedef struct icai_cluster {
#define MODEL(...)
#define CLUSTER(name, ...) icai_mat name;
#include "model/arrays.def"
    icai_row_map row_map; /* made by packing */
} icai_cluster;

typedef struct icai_metadata {
    const char *key;
    const char *bytes;
    int64_t size;
} icai_metadata;

struct ica_model {
    icai_allocator allocator;
    int64_t variables;
    int64_t criteria;
    int64_t cluster_count;
    icai_cluster *clusters;
    const char *projection;
    const char *rotation;
    const char *const *names; /* one for each column, or NULL */
    int64_t metadata_count;
    const icai_metadata *metadata;
#define MODEL(name, ...) icai_mat name;
#define CLUSTER(...)
#include "model/arrays.def"
};

/* A draft that shares the arrays of `model`. */
ica_model *icai_redraft(icai_call *call, const ica_model *model);

static inline icai_mat icai_scalar(icai_call *call, double value)
{
    return icai_filled(call, 1, 1, value);
}

/* Whether there is such a cluster. If not, the context's message says why. */
ica_status icai_check_cluster(ica_ctx *ctx, const ica_model *model, int64_t cluster);

/* The rule for rows with their criteria, or without them; NULL if there is one cluster. */
const icai_rule *icai_rule_of(icai_call *call, const ica_model *model, bool with_criteria);

/* Whether the model's own rule reads y. */
bool icai_rule_reads_criteria(const ica_model *model);

#endif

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

/* The projection of a model that was made from the caller's matrices. */
#define ICAI_IMPORTED "imported"

/* How a model is applied. Each of these three is saved as its word in the table that follows it. */
typedef enum icai_kind { ICAI_COMPONENTS, ICAI_RESIDUAL, ICAI_REGRESSION, ICAI_PURSUIT } icai_kind;
extern const char *const icai_kind_words[];

typedef enum icai_rule_kind {
    ICAI_ONE_CLUSTER,
    ICAI_QUADRIC_RULE,
    ICAI_DENSITY_RULE
} icai_rule_kind;
extern const char *const icai_rule_words[];

/* A rule that reads the criteria has a gate, which gives memberships from x alone. */
typedef enum icai_gate_kind {
    ICAI_NO_GATE,
    ICAI_GAUSSIAN_GATE, /* only release 1.0.0 fits these */
    ICAI_LOGISTIC_GATE
} icai_gate_kind;
extern const char *const icai_gate_words[];

/* Optional arrays from a newer release. */
typedef struct icai_unknown_array {
    const char *name;
    icai_mat values;
} icai_unknown_array;

typedef struct icai_unknown_arrays {
    int64_t count;
    const icai_unknown_array *items;
} icai_unknown_arrays;

/* An array that does not apply has NULL values. */
typedef struct icai_cluster {
#define MODEL(...)
#define CLUSTER(name, ...) icai_mat name;
#include "model/arrays.def"
    icai_unknown_arrays unknown;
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
    const char *release;
    icai_kind kind;
    icai_rule_kind rule;
    icai_gate_kind gate;
    int64_t setting_count;
    const ica_setting *settings;
    icai_unknown_arrays unknown;
    const char *const *names; /* one for each column, or NULL */
    int64_t metadata_count;
    const icai_metadata *metadata;
#define MODEL(name, ...) icai_mat name;
#define CLUSTER(...)
#include "model/arrays.def"
};

/* A draft of this release, with empty clusters. */
ica_model *icai_empty_draft(icai_call *call, const char *projection, int64_t variables,
                            int64_t criteria, int64_t clusters);

/* A draft that shares the arrays of `model`. */
ica_model *icai_redraft(icai_call *call, const ica_model *model);

static inline icai_mat icai_scalar(icai_call *call, double value)
{
    return icai_filled(call, 1, 1, value);
}

/* Whether there is such a cluster. If not, the context's message says why. */
[[nodiscard]] ica_status icai_check_cluster(ica_ctx *ctx, const ica_model *model, int64_t cluster);

/* The rule for rows with their criteria, or without them; NULL if there is one cluster. */
const icai_rule *icai_rule_of(icai_call *call, const ica_model *model, bool with_criteria);

static inline bool icai_predicts(const ica_model *model)
{
    return model->kind == ICAI_REGRESSION || model->kind == ICAI_PURSUIT;
}

/* Whether a cluster predicts by polynomials in its components. */
static inline bool icai_has_pursuit(const ica_model *model, const icai_cluster *cluster)
{
    return model->kind == ICAI_PURSUIT && cluster->unmixing.rows > 0;
}

#endif

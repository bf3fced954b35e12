/* The model. A stage or the loader builds a draft in scratch; sealing checks it and copies it into
 * the single block that the caller gets. */
#ifndef ICAI_MODEL_H
#define ICAI_MODEL_H

#include "pass/rule.h"

enum {
    ICAI_MOST_CLUSTERS = 1024,
    ICAI_MOST_NOTES = 256,
    ICAI_LONGEST_KEY = 255,
    ICAI_MOST_DEGREE = 5
};

/* An array that does not apply has NULL values. */
typedef struct icai_cluster {
#define MODEL(...)
#define CLUSTER(name, ...) icai_mat name;
#include "model/arrays.def"
    icai_row_map row_map; /* made by sealing */
} icai_cluster;

typedef struct icai_note {
    const char *key;
    const char *bytes;
    int64_t size;
} icai_note;

struct ica_model {
    icai_allocator allocator;
    int64_t variables;
    int64_t criteria;
    int64_t cluster_count;
    icai_cluster *clusters;
    const char *projection;
    const char *rotation;
    const char *const *names; /* one for each column, or NULL */
    int64_t note_count;
    const icai_note *notes;
#define MODEL(name, ...) icai_mat name;
#define CLUSTER(...)
#include "model/arrays.def"
};

typedef ica_model *(*icai_draft_fn)(icai_call *call, const void *arguments);

/* The whole of a public function that makes a model: it runs `draft`, and seals the result. */
ica_status icai_make_model(ica_ctx *ctx, const char *name, icai_call_kind kind, icai_draft_fn draft,
                           const void *arguments, ica_model **out);

/* A draft that shares the arrays of `model`. */
ica_model *icai_redraft(icai_call *call, const ica_model *model);

/* Why a model is not whole and consistent, or NULL; `*array` is then the one at fault. */
const char *icai_defect(const ica_model *model, const char **array);

static inline icai_mat icai_scalar(icai_call *call, double value)
{
    return icai_filled(call, 1, 1, value);
}

static inline uint32_t icai_flags(const icai_cluster *cluster)
{
    return cluster->flags.values ? (uint32_t)cluster->flags.values[0] : 0;
}

void icai_flag(icai_call *call, icai_cluster *cluster, uint32_t flags);

/* Whether there is such a cluster. If not, the context's message says why. */
ica_status icai_check_cluster(ica_ctx *ctx, const ica_model *model, int64_t cluster);

/* The rule for rows with their criteria, or without them; NULL if there is one cluster. */
const icai_rule *icai_rule_of(icai_call *call, const ica_model *model, bool with_criteria);

/* Whether the model's own rule reads y. */
bool icai_rule_reads_criteria(const ica_model *model);

#endif

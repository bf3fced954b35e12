/* Column names, and the metadata of front ends. */
#include "model/pack.h"

#include <inttypes.h>

typedef struct naming {
    const ica_model *model;
    const char *const *names;
    int64_t count;
} naming;

static ica_model *draft_with_names(icai_call *call, const void *arguments)
{
    const naming *job = arguments;
    ica_model *draft = icai_redraft(call, job->model);
    if (!job->names)
        icai_fail(call, ICA_ERR_ARGUMENT, "names is NULL");
    if (job->count != draft->variables + draft->criteria)
        icai_fail(call, ICA_ERR_ARGUMENT,
                  "there are %" PRId64 " names for %" PRId64 " variables and %" PRId64 " criteria",
                  job->count, draft->variables, draft->criteria);
    for (int64_t i = 0; i < job->count; i++)
        if (!job->names[i])
            icai_fail(call, ICA_ERR_ARGUMENT, "names[%" PRId64 "] is NULL", i);
    draft->names = job->names;
    return draft;
}

ica_status ica_model_with_names(ica_ctx *ctx, const ica_model *model, const char *const *names,
                                int64_t count, ica_model **out)
{
    return icai_make_model(ctx, "model_with_names", ICAI_LOCAL, draft_with_names,
                           &(naming){model, names, count}, out);
}

const char *ica_model_name(const ica_model *model, int64_t column)
{
    bool named =
        model && model->names && column >= 0 && column < model->variables + model->criteria;
    return named ? model->names[column] : nullptr;
}

/* The number of metadata if there is none with this key. */
static int64_t place_of(const ica_model *model, const char *key)
{
    int64_t place = 0;
    while (place < model->metadata_count && strcmp(model->metadata[place].key, key) != 0)
        place++;
    return place;
}

typedef struct metadata_request {
    const ica_model *model;
    icai_metadata entry;
} metadata_request;

static ica_model *draft_with_metadata(icai_call *call, const void *arguments)
{
    const metadata_request *job = arguments;
    icai_metadata entry = job->entry;
    ica_model *draft = icai_redraft(call, job->model);
    if (!entry.key || !*entry.key || strlen(entry.key) > ICAI_LONGEST_KEY)
        icai_fail(call, ICA_ERR_ARGUMENT, "a metadata key needs 1 to %d bytes", ICAI_LONGEST_KEY);
    if (entry.size < 0 || entry.size > INT64_MAX / 4)
        icai_fail(call, ICA_ERR_ARGUMENT, "the metadata's size is %" PRId64, entry.size);
    if (!entry.bytes && entry.size > 0)
        icai_fail(call, ICA_ERR_ARGUMENT, "the metadata's bytes are NULL");
    int64_t place = place_of(draft, entry.key);
    if (place == ICAI_MOST_METADATA)
        icai_fail(call, ICA_ERR_ARGUMENT, "a model holds at most %d metadata keys",
                  ICAI_MOST_METADATA);
    icai_metadata *metadata = ICAI_NEW(call, icai_metadata, draft->metadata_count + 1);
    memcpy(metadata, draft->metadata, (size_t)draft->metadata_count * sizeof *metadata);
    metadata[place] = (icai_metadata){entry.key, entry.bytes ? entry.bytes : "", entry.size};
    draft->metadata = metadata;
    draft->metadata_count = icai_max(draft->metadata_count, place + 1);
    return draft;
}

ica_status ica_model_with_metadata(ica_ctx *ctx, const ica_model *model, const char *key,
                                   const void *bytes, int64_t size, ica_model **out)
{
    return icai_make_model(ctx, "model_with_metadata", ICAI_LOCAL, draft_with_metadata,
                           &(metadata_request){model, {key, bytes, size}}, out);
}

const void *ica_model_metadata(const ica_model *model, const char *key, int64_t *size)
{
    icai_metadata entry = {};
    if (model && key && place_of(model, key) < model->metadata_count)
        entry = model->metadata[place_of(model, key)];
    if (size)
        *size = entry.size;
    return entry.bytes;
}

const char *ica_model_metadata_key(const ica_model *model, int64_t index)
{
    return model && index >= 0 && index < model->metadata_count ? model->metadata[index].key
                                                                : nullptr;
}

#include "model/pack.h"

#include "model/named_arrays.h"
#include "model/validate.h"

/* Lays things out one after another. Without a block it only measures. */
typedef struct packer {
    char *block;
    size_t used;
} packer;

static void *reserve(packer *pack, size_t bytes)
{
    void *place = pack->block ? pack->block + pack->used : nullptr;
    pack->used += (size_t)icai_round_up((int64_t)bytes, sizeof(double));
    return place;
}

static const char *pack_bytes(packer *pack, const char *bytes, size_t size)
{
    char *place = reserve(pack, size + 1);
    if (place) {
        memcpy(place, bytes, size);
        place[size] = '\0';
    }
    return place;
}

static const char *pack_text(packer *pack, const char *text)
{
    return pack_bytes(pack, text, strlen(text));
}

static icai_mat pack_matrix(packer *pack, icai_mat from, int64_t stride)
{
    size_t bytes = (size_t)(from.rows * stride) * sizeof(double);
    icai_mat to = {reserve(pack, bytes), from.rows, from.cols, stride, 1};
    if (to.values) {
        memset(to.values, 0, bytes);
        icai_assign(to, from);
    }
    return to;
}

static icai_unknown_arrays pack_unknown(packer *pack, icai_unknown_arrays from)
{
    icai_unknown_array *items = reserve(pack, (size_t)from.count * sizeof *items);
    for (int64_t i = 0; i < from.count; i++) {
        icai_unknown_array item = from.items[i];
        item.name = pack_text(pack, item.name);
        item.values = pack_matrix(pack, item.values, item.values.cols);
        if (items)
            items[i] = item;
    }
    return (icai_unknown_arrays){from.count, items};
}

static void pack_arrays(packer *pack, const ica_model *draft, ica_model *model)
{
    for (const icai_array *array = icai_arrays; array < icai_arrays + icai_array_count; array++)
        for (int64_t c = 0; c < icai_copies(draft, array); c++) {
            icai_mat from = *icai_array_in(draft, c, array);
            icai_mat to = from.values ? pack_matrix(pack, from, from.cols) : ICAI_NONE;
            if (model)
                *icai_array_in(model, c, array) = to;
        }
    for (int64_t c = -1; c < draft->cluster_count; c++) {
        icai_unknown_arrays unknown = pack_unknown(pack, *icai_unknown_in(draft, c));
        if (model)
            *icai_unknown_in(model, c) = unknown;
    }
    for (int64_t c = 0; c < draft->cluster_count; c++) {
        icai_mat unmixing = draft->clusters[c].unmixing;
        /* Vectors that straddle cache lines are slow to load. */
        reserve(pack, pack->block ? -(uintptr_t)(pack->block + pack->used) % ICAI_ALIGNMENT
                                  : ICAI_ALIGNMENT);
        icai_mat transposed = pack_matrix(pack, icai_transposed(unmixing),
                                          icai_round_up(unmixing.rows, ICAI_MOST_LANES));
        if (model)
            model->clusters[c].row_map = (icai_row_map){
                model->clusters[c].center.values, transposed.values, unmixing.cols, unmixing.rows};
    }
}

static const char *const *pack_names(packer *pack, const ica_model *draft)
{
    int64_t count = draft->names ? draft->variables + draft->criteria : 0;
    const char **names = reserve(pack, (size_t)count * sizeof *names);
    for (int64_t i = 0; i < count; i++) {
        const char *name = pack_text(pack, draft->names[i]);
        if (names)
            names[i] = name;
    }
    return draft->names ? names : nullptr;
}

static const icai_metadata *pack_metadata(packer *pack, const ica_model *draft)
{
    icai_metadata *metadata = reserve(pack, (size_t)draft->metadata_count * sizeof *metadata);
    for (int64_t i = 0; i < draft->metadata_count; i++) {
        icai_metadata entry = draft->metadata[i];
        entry.key = pack_text(pack, entry.key);
        entry.bytes = pack_bytes(pack, entry.bytes, (size_t)entry.size);
        if (metadata)
            metadata[i] = entry;
    }
    return metadata;
}

static const ica_setting *pack_settings(packer *pack, const ica_model *draft)
{
    ica_setting *settings = reserve(pack, (size_t)draft->setting_count * sizeof *settings);
    for (int64_t i = 0; i < draft->setting_count; i++) {
        ica_setting setting = draft->settings[i];
        setting.stage = pack_text(pack, setting.stage);
        setting.key = pack_text(pack, setting.key);
        setting.value = pack_text(pack, setting.value);
        if (settings)
            settings[i] = setting;
    }
    return settings;
}

static ica_model *pack_model(packer *pack, const ica_model *draft)
{
    ica_model *model = reserve(pack, sizeof *model), copy = *draft;
    copy.clusters = reserve(pack, (size_t)draft->cluster_count * sizeof *copy.clusters);
    copy.projection = pack_text(pack, draft->projection);
    copy.rotation = pack_text(pack, draft->rotation);
    copy.release = pack_text(pack, draft->release);
    copy.settings = pack_settings(pack, draft);
    copy.names = pack_names(pack, draft);
    copy.metadata = pack_metadata(pack, draft);
    if (model)
        *model = copy;
    pack_arrays(pack, draft, model);
    return model;
}

static ica_model *packed(icai_call *call, const ica_model *draft)
{
    const char *array, *problem = icai_validate(draft, &array);
    if (problem)
        icai_fail(call, ICA_ERR_NUMERIC,
                  "the model's \"%s\" %s: the values span too much for doubles", array, problem);
    packer measure = {};
    pack_model(&measure, draft);
    const icai_allocator *allocator = &call->ctx->scratch.allocator;
    packer pack = {icai_allocate(allocator, measure.used), 0};
    if (!pack.block)
        icai_fail(call, ICA_ERR_MEMORY, "out of memory for a model of %zu bytes", measure.used);
    ica_model *model = pack_model(&pack, draft);
    model->allocator = *allocator;
    return model;
}

typedef struct making {
    icai_draft_fn draft;
    const void *arguments;
    ica_model **out;
} making;

static void make(icai_call *call, void *arguments)
{
    const making *job = arguments;
    if (!job->out)
        icai_fail(call, ICA_ERR_ARGUMENT, "out is NULL");
    /* A call begins again if its ranks disagree. */
    ica_model_free(*job->out);
    *job->out = nullptr;
    *job->out = packed(call, job->draft(call, job->arguments));
}

ica_status icai_make_model(ica_ctx *ctx, const char *name, icai_call_kind kind, icai_draft_fn draft,
                           const void *arguments, ica_model **out)
{
    ica_model *model = nullptr;
    ica_status status =
        icai_run(ctx, name, kind, make, &(making){draft, arguments, out ? &model : nullptr});
    /* Another rank may have failed after this one packed its model. */
    if (status != ICA_OK)
        ica_model_free(model);
    if (out)
        *out = status == ICA_OK ? model : nullptr;
    return status;
}

void ica_model_free(ica_model *model)
{
    if (model)
        icai_release(&model->allocator, model);
}

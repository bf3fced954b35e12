#include "model/encode.h"

#include "model/format.h"
#include "model/named_arrays.h"

/* Without bytes it only counts. */
typedef struct writer {
    unsigned char *bytes;
    int64_t at;
} writer;

static void put_word(writer *out, uint64_t value)
{
    for (int i = 0; out->bytes && i < ICAI_WORD; i++)
        out->bytes[out->at + i] = (unsigned char)(value >> (8 * i));
    out->at += ICAI_WORD;
}

static void put_bytes(writer *out, const char *bytes, size_t size)
{
    if (out->bytes)
        memcpy(out->bytes + out->at, bytes, size);
    out->at += (int64_t)size;
}

static void put_string(writer *out, const char *bytes, size_t size)
{
    put_word(out, size);
    put_bytes(out, bytes, size);
}

static void put_text(writer *out, const char *text)
{
    put_string(out, text, strlen(text));
}

static void put_array(writer *out, const char *name, bool needed, icai_mat values)
{
    put_text(out, name);
    put_word(out, needed);
    put_word(out, (uint64_t)values.rows);
    put_word(out, (uint64_t)values.cols);
    for (int64_t i = 0; i < values.rows * values.cols; i++) {
        uint64_t bits;
        memcpy(&bits, &values.values[i], sizeof bits);
        put_word(out, bits);
    }
}

/* Those of one cluster, or with -1 those of the whole model. An empty name ends them. */
static void put_arrays(writer *out, const ica_model *model, int64_t cluster)
{
    for (const icai_array *array = icai_arrays; array < icai_arrays + icai_array_count; array++)
        if (array->about.per_cluster == (cluster >= 0) &&
            icai_array_in(model, cluster, array)->values)
            put_array(out, array->about.name, array->about.needed,
                      *icai_array_in(model, cluster, array));
    const icai_unknown_arrays *unknown = icai_unknown_in(model, cluster);
    for (int64_t i = 0; i < unknown->count; i++)
        put_array(out, unknown->items[i].name, false, unknown->items[i].values);
    put_text(out, "");
}

static void put_description(writer *out, const ica_model *model)
{
    put_text(out, model->projection);
    put_text(out, model->rotation);
    put_text(out, model->release);
    put_text(out, icai_kind_words[model->kind]);
    put_text(out, icai_rule_words[model->rule]);
    put_text(out, icai_gate_words[model->gate]);
    put_word(out, (uint64_t)model->setting_count);
    for (int64_t i = 0; i < model->setting_count; i++) {
        put_text(out, model->settings[i].stage);
        put_text(out, model->settings[i].key);
        put_text(out, model->settings[i].value);
    }
}

int64_t icai_encode(const ica_model *model, unsigned char *bytes)
{
    writer out = {bytes, 0};
    put_bytes(&out, icai_signature, ICAI_WORD);
    put_word(&out, ICAI_FORMAT);
    writer length = out;
    out.at += ICAI_WORD;
    put_word(&out, (uint64_t)model->variables);
    put_word(&out, (uint64_t)model->criteria);
    put_word(&out, (uint64_t)model->cluster_count);
    put_description(&out, model);
    for (int64_t cluster = -1; cluster < model->cluster_count; cluster++)
        put_arrays(&out, model, cluster);
    int64_t names = model->names ? model->variables + model->criteria : 0;
    put_word(&out, (uint64_t)names);
    for (int64_t i = 0; i < names; i++)
        put_text(&out, model->names[i]);
    put_word(&out, (uint64_t)model->metadata_count);
    for (const icai_metadata *entry = model->metadata;
         entry < model->metadata + model->metadata_count; entry++) {
        put_text(&out, entry->key);
        put_string(&out, entry->bytes, (size_t)entry->size);
    }
    put_word(&length, (uint64_t)out.at + ICAI_WORD);
    put_word(&out, bytes ? icai_checksum(bytes, out.at) : 0);
    return out.at;
}

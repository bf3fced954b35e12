#include "model/decode.h"

#include "model/named_arrays.h"
#include "model/validate.h"

#include <inttypes.h>

/* Limits that keep the checks of a forged file quick; a real one is far from them. */
enum { MOST_UNKNOWN_ARRAYS = 256, MOST_SETTINGS = 1024 };

/* Bytes; the names and shapes of the five arrays that every cluster has take more. */
enum { SMALLEST_CLUSTER = 128 };

/* Nothing is allocated for a count until the bytes that it promises are known to be there. */
typedef struct reader {
    icai_call *call;
    const unsigned char *at;
    int64_t left;
    uint64_t format;
} reader;

[[noreturn]] static void damaged(icai_call *call, const char *how)
{
    icai_fail(call, ICA_ERR_FORMAT, "the model is damaged: %s", how);
}

static const unsigned char *get_bytes(reader *in, int64_t size)
{
    if (size > in->left)
        damaged(in->call, "a part runs past its end");
    in->at += size;
    in->left -= size;
    return in->at - size;
}

static uint64_t word_at(const unsigned char *bytes)
{
    uint64_t value = 0;
    for (int i = 0; i < ICAI_WORD; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

static uint64_t get_word(reader *in)
{
    return word_at(get_bytes(in, ICAI_WORD));
}

static int64_t get_count(reader *in, int64_t least, int64_t most)
{
    uint64_t value = get_word(in);
    if (value < (uint64_t)least || value > (uint64_t)most)
        damaged(in->call, "a size is out of range");
    return (int64_t)value;
}

static const char *get_text(reader *in)
{
    int64_t size = get_count(in, 0, in->left);
    const unsigned char *bytes = get_bytes(in, size);
    if (memchr(bytes, '\0', (size_t)size))
        damaged(in->call, "a name holds a zero byte");
    return memcpy(ICAI_NEW(in->call, char, size + 1), bytes, (size_t)size);
}

[[noreturn]] static void too_new(icai_call *call, const ica_model *model, const char *what,
                                 const char *name)
{
    icai_fail(call, ICA_ERR_VERSION,
              "the model, from libica %.20s, needs the %s \"%.60s\", which libica %s does not "
              "know; use a newer release",
              model->release, what, name, ica_version());
}

/* The place of the next text among `words`. */
static int get_choice(reader *in, const ica_model *model, const char *what,
                      const char *const *words)
{
    const char *word = get_text(in);
    for (int place = 0; words[place]; place++)
        if (strcmp(words[place], word) == 0)
            return place;
    too_new(in->call, model, what, word);
}

static void get_description(reader *in, ica_model *model)
{
    model->release = get_text(in);
    model->kind = get_choice(in, model, "kind", icai_kind_words);
    model->rule = get_choice(in, model, "membership rule", icai_rule_words);
    model->gate = get_choice(in, model, "gate", icai_gate_words);
    model->setting_count = get_count(in, 0, MOST_SETTINGS);
    ica_setting *settings = ICAI_NEW(in->call, ica_setting, model->setting_count);
    for (int64_t i = 0; i < model->setting_count; i++) {
        settings[i].stage = get_text(in);
        settings[i].key = get_text(in);
        settings[i].value = get_text(in);
    }
    model->settings = settings;
}

/* Format 1 has no description, but its arrays tell. */
static void describe_format_1(ica_model *model)
{
    const icai_cluster *first = model->clusters;
    model->release = "1.0.0";
    model->kind = first->criteria_unmixing.values     ? ICAI_RESIDUAL
                  : first->scaled_coefficients.values ? ICAI_REGRESSION
                                                      : ICAI_COMPONENTS;
    for (int64_t c = 0; c < model->cluster_count; c++)
        if (model->clusters[c].pursuit_coefficients.values)
            model->kind = ICAI_PURSUIT;
    model->rule = model->cluster_count > 1 ? ICAI_QUADRIC_RULE : ICAI_ONE_CLUSTER;
    model->gate = first->gate_center.values ? ICAI_GAUSSIAN_GATE : ICAI_NO_GATE;
}

static icai_mat get_values(reader *in)
{
    int64_t rows = get_count(in, 0, INT32_MAX), cols = get_count(in, 0, INT32_MAX);
    /* An empty array has no bytes to vouch for its other side. */
    int64_t longest_side =
        rows * cols > 0 ? INT32_MAX : (int64_t)(ICAI_MOST_DEGREE + 1) * ICAI_MOST_COLUMNS;
    if (rows * cols > in->left / ICAI_WORD || icai_max(rows, cols) > longest_side)
        damaged(in->call, "an array runs past its end");
    icai_mat values = icai_zeros(in->call, rows, cols);
    for (int64_t i = 0; i < rows * cols; i++)
        memcpy(&values.values[i], &(uint64_t){get_word(in)}, sizeof(double));
    return values;
}

static void keep_unknown(reader *in, icai_unknown_arrays *list, const char *name)
{
    icai_unknown_array array = {name, get_values(in)};
    if (list->count == MOST_UNKNOWN_ARRAYS || icai_unknown_named(list, name).values ||
        !icai_is_finite(array.values))
        damaged(in->call, "an unknown array is one too many, repeated or not finite");
    /* The list doubles whenever its length is a power of two. */
    icai_unknown_array *items = (icai_unknown_array *)list->items;
    if ((list->count & (list->count - 1)) == 0) {
        items = ICAI_NEW(in->call, icai_unknown_array, 2 * list->count + 1);
        for (int64_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
    }
    items[list->count++] = array;
    list->items = items;
}

static void get_arrays(reader *in, ica_model *model, int64_t cluster)
{
    for (const char *name; *(name = get_text(in));) {
        const icai_array *array = icai_array_named(name);
        bool needed = in->format == 1 || get_count(in, 0, 1);
        if (!array && !needed)
            keep_unknown(in, icai_unknown_in(model, cluster), name);
        else if (!array && in->format > 1)
            too_new(in->call, model, "array", name);
        else if (!array || array->about.per_cluster != (cluster >= 0) ||
                 icai_array_in(model, cluster, array)->values)
            damaged(in->call, "an array is unknown, misplaced or repeated");
        else
            *icai_array_in(model, cluster, array) = get_values(in);
    }
}

static void get_labels(reader *in, ica_model *model)
{
    int64_t count = get_count(in, 0, in->left / ICAI_WORD);
    if (count != 0 && count != model->variables + model->criteria)
        damaged(in->call, "it has the wrong number of names");
    const char **names = count ? ICAI_NEW(in->call, const char *, count) : nullptr;
    for (int64_t i = 0; i < count; i++)
        names[i] = get_text(in);
    model->names = names;

    count = get_count(in, 0, ICAI_MOST_METADATA);
    icai_metadata *metadata = ICAI_NEW(in->call, icai_metadata, count);
    model->metadata = metadata;
    for (icai_metadata *entry = metadata; entry < metadata + count;
         entry++, model->metadata_count++) {
        entry->key = get_text(in);
        if (!*entry->key || strlen(entry->key) > ICAI_LONGEST_KEY ||
            ica_model_metadata(model, entry->key, nullptr))
            damaged(in->call, "a metadata key is empty, too long or repeated");
        entry->size = get_count(in, 0, in->left);
        entry->bytes = (const char *)get_bytes(in, entry->size);
    }
}

void icai_check_header(icai_call *call, const unsigned char *bytes, int64_t size)
{
    if (size == 0)
        icai_fail(call, ICA_ERR_FORMAT, "not a libica model: it is empty");
    if (memcmp(bytes, icai_signature, (size_t)icai_min(size, ICAI_WORD)) != 0)
        icai_fail(call, ICA_ERR_FORMAT, "not a libica model: it lacks the signature");
    if (size < ICAI_HEADER_BYTES + ICAI_WORD)
        icai_fail(call, ICA_ERR_FORMAT, "the model is truncated: it has %" PRId64 " bytes", size);
    uint64_t version = word_at(bytes + ICAI_WORD), length = word_at(bytes + 2 * ICAI_WORD);
    if (version > ICAI_FORMAT)
        icai_fail(call, ICA_ERR_VERSION,
                  "the model has format %" PRIu64 ", but libica %s reads only up to format %d; "
                  "use a newer release",
                  version, ica_version(), ICAI_FORMAT);
    if (version == 0)
        damaged(call, "its format is 0");
    if (length != (uint64_t)size)
        icai_fail(call, ICA_ERR_FORMAT,
                  "the model is %s: it has %" PRId64 " bytes, but claims %" PRIu64,
                  length > (uint64_t)size ? "truncated" : "damaged", size, length);
}

ica_model *icai_decode(icai_call *call, const unsigned char *bytes, int64_t size)
{
    icai_check_header(call, bytes, size);
    if (word_at(bytes + size - ICAI_WORD) != icai_checksum(bytes, size - ICAI_WORD))
        damaged(call, "its checksum does not match");
    reader in = {call, bytes + ICAI_HEADER_BYTES, size - ICAI_HEADER_BYTES - ICAI_WORD,
                 word_at(bytes + ICAI_WORD)};
    int64_t variables = get_count(&in, 1, ICAI_MOST_COLUMNS);
    int64_t criteria = get_count(&in, 0, ICAI_MOST_COLUMNS - variables);
    int64_t clusters = get_count(&in, 1, icai_min(ICAI_MOST_CLUSTERS, in.left / SMALLEST_CLUSTER));
    ica_model *model = icai_empty_draft(call, get_text(&in), variables, criteria, clusters);
    model->rotation = get_text(&in);
    if (in.format > 1)
        get_description(&in, model);
    for (int64_t cluster = -1; cluster < clusters; cluster++)
        get_arrays(&in, model, cluster);
    if (in.format == 1)
        describe_format_1(model);
    get_labels(&in, model);
    if (in.left != 0)
        damaged(call, "bytes are left over at its end");
    const char *array, *problem = icai_validate(model, &array);
    if (problem)
        icai_fail(call, ICA_ERR_FORMAT, "the model is damaged: \"%s\" %s", array, problem);
    return model;
}

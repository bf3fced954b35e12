#include "model/format.h"

#include "model/named_arrays.h"
#include "model/validate.h"

#include <inttypes.h>

/* As in PNG, the odd bytes show whether a transfer has treated the file as text. */
static const char SIGNATURE[] = "\211ICA\r\n\032\n";
enum { FORMAT_VERSION = 1, WORD = 8 };

/* The CRC-32 of zlib and PNG. */
static uint32_t checksum(const unsigned char *bytes, int64_t size)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = (table[i] >> 1) ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    for (int64_t i = 0; i < size; i++)
        crc = table[(crc ^ bytes[i]) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

/* Without bytes it only counts. */
typedef struct writer {
    unsigned char *bytes;
    int64_t at;
} writer;

static void put_word(writer *out, uint64_t value)
{
    for (int i = 0; out->bytes && i < WORD; i++)
        out->bytes[out->at + i] = (unsigned char)(value >> (8 * i));
    out->at += WORD;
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

/* Those of one cluster, or with -1 those of the whole model. An empty name ends them. */
static void put_arrays(writer *out, const ica_model *model, int64_t cluster)
{
    for (const icai_array *array = icai_arrays; array < icai_arrays + icai_array_count; array++) {
        if (array->about.per_cluster != (cluster >= 0) ||
            !icai_array_in(model, cluster, array)->values)
            continue;
        icai_mat values = *icai_array_in(model, cluster, array);
        put_text(out, array->about.name);
        put_word(out, (uint64_t)values.rows);
        put_word(out, (uint64_t)values.cols);
        for (int64_t i = 0; i < values.rows * values.cols; i++) {
            uint64_t bits;
            memcpy(&bits, &values.values[i], sizeof bits);
            put_word(out, bits);
        }
    }
    put_text(out, "");
}

int64_t icai_encode(const ica_model *model, unsigned char *bytes)
{
    writer out = {bytes, 0};
    put_bytes(&out, SIGNATURE, WORD);
    put_word(&out, FORMAT_VERSION);
    writer length = out;
    out.at += WORD;
    put_word(&out, (uint64_t)model->variables);
    put_word(&out, (uint64_t)model->criteria);
    put_word(&out, (uint64_t)model->cluster_count);
    put_text(&out, model->projection);
    put_text(&out, model->rotation);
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
    put_word(&length, (uint64_t)out.at + WORD);
    put_word(&out, bytes ? checksum(bytes, out.at) : 0);
    return out.at;
}

/* Nothing is allocated for a count until the bytes that it promises are known to be there. */
typedef struct reader {
    icai_call *call;
    const unsigned char *at;
    int64_t left;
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

static uint64_t get_word(reader *in)
{
    const unsigned char *bytes = get_bytes(in, WORD);
    uint64_t value = 0;
    for (int i = 0; i < WORD; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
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

static const char *get_stage(reader *in, const char *const *known)
{
    const char *name = get_text(in);
    for (; *known; known++)
        if (strcmp(*known, name) == 0)
            return name;
    damaged(in->call, "it names an unknown stage");
}

static void get_arrays(reader *in, ica_model *model, int64_t cluster)
{
    for (const char *name; *(name = get_text(in));) {
        const icai_array *array = icai_array_named(name);
        if (!array || array->about.per_cluster != (cluster >= 0) ||
            icai_array_in(model, cluster, array)->values)
            damaged(in->call, "an array is unknown, misplaced or repeated");
        int64_t rows = get_count(in, 0, INT32_MAX), cols = get_count(in, 0, INT32_MAX);
        int64_t longest_side = (int64_t)(ICAI_MOST_DEGREE + 1) * ICAI_MOST_COLUMNS;
        if (rows * cols > in->left / WORD || icai_max(rows, cols) > longest_side)
            damaged(in->call, "an array runs past its end");
        icai_mat values = *icai_array_in(model, cluster, array) = icai_zeros(in->call, rows, cols);
        for (int64_t i = 0; i < rows * cols; i++)
            memcpy(&values.values[i], &(uint64_t){get_word(in)}, sizeof(double));
    }
}

static void get_labels(reader *in, ica_model *model)
{
    int64_t count = get_count(in, 0, in->left / WORD);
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
    if (memcmp(bytes, SIGNATURE, (size_t)icai_min(size, WORD)) != 0)
        icai_fail(call, ICA_ERR_FORMAT, "not a libica model: it lacks the signature");
    if (size < ICAI_HEADER_BYTES + WORD)
        icai_fail(call, ICA_ERR_FORMAT, "the model is truncated: it has %" PRId64 " bytes", size);
    reader in = {call, bytes + WORD, ICAI_HEADER_BYTES - WORD};
    uint64_t version = get_word(&in), length = get_word(&in);
    if (version > FORMAT_VERSION)
        icai_fail(call, ICA_ERR_VERSION,
                  "the model has format %" PRIu64 ", but libica %s reads only up to format %d; "
                  "use a newer release",
                  version, ica_version(), FORMAT_VERSION);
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
    if (get_word(&(reader){call, bytes + size - WORD, WORD}) != checksum(bytes, size - WORD))
        damaged(call, "its checksum does not match");
    reader in = {call, bytes + ICAI_HEADER_BYTES, size - ICAI_HEADER_BYTES - WORD};
    ica_model *model = ICAI_NEW(call, ica_model, 1);
    model->variables = get_count(&in, 1, ICAI_MOST_COLUMNS);
    model->criteria = get_count(&in, 0, ICAI_MOST_COLUMNS - model->variables);
    enum { SMALLEST_CLUSTER = 128 };
    model->cluster_count =
        get_count(&in, 1, icai_min(ICAI_MOST_CLUSTERS, in.left / SMALLEST_CLUSTER));
    model->clusters = ICAI_NEW(call, icai_cluster, model->cluster_count);
    model->projection = get_stage(
        &in, (const char *const[]){"whiten", "rpca", "fcv", "local_rpca", "residual_pca", nullptr});
    model->rotation =
        get_stage(&in, (const char *const[]){"", "fastica", "infomax", "nonlinear_pca", nullptr});
    for (int64_t cluster = -1; cluster < model->cluster_count; cluster++)
        get_arrays(&in, model, cluster);
    get_labels(&in, model);
    if (in.left != 0)
        damaged(call, "bytes are left over at its end");
    const char *array, *problem = icai_validate(model, &array);
    if (problem)
        icai_fail(call, ICA_ERR_FORMAT, "the model is damaged: \"%s\" %s", array, problem);
    return model;
}

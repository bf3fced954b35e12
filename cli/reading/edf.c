#include "reading/edf.h"

#include "base/text.h"
#include "reading/edf_repair.h"

#include <edflib.h>
#include <unistd.h>

/* A few kilobytes of each signal at a time. */
constexpr int BLOCK_SAMPLES = 1024;

struct edf_file {
    struct edf_hdr_struct header;
};

static const char *refusal(int code)
{
    switch (code) {
    case EDFLIB_FILE_IS_DISCONTINUOUS:
        return "it has gaps in time (EDF+D); export each continuous stretch as a file";
    case EDFLIB_FILE_CONTAINS_FORMAT_ERRORS:
        return "a range, rate or size in its header breaks the specification; EDFbrowser names the "
               "field";
    case EDFLIB_MALLOC_ERROR:
        return "there is not enough memory";
    default:
        return "the file could not be read";
    }
}

static bool open_header(const char *path, bool as_is, struct edf_hdr_struct *header, GError **error)
{
    if (edfopen_file_readonly(path, header, EDFLIB_DO_NOT_READ_ANNOTATIONS) == 0)
        return true;
    int copy = edf_repair(path, as_is, error);
    if (copy < 0)
        return false;
    g_autofree char *copy_path = g_strdup_printf("/dev/fd/%d", copy);
    int status = edfopen_file_readonly(copy_path, header, EDFLIB_DO_NOT_READ_ANNOTATIONS);
    close(copy);
    return status == 0 ||
           FAIL(error, EXIT_DATA, "EDFlib refuses it: %s", refusal(header->filetype));
}

edf_file *edf_open(const char *path, bool as_is, GArray *headings, GError **error)
{
    g_autofree edf_file *file = g_new0(edf_file, 1);
    struct edf_hdr_struct *header = &file->header;
    if (!open_header(path, as_is, header, error))
        return nullptr;
    for (int i = 0; i < header->edfsignals; i++) {
        struct edf_param_struct *signal = &header->signalparam[i];
        const char *label = g_strstrip(signal->label);
        cli_heading *heading = headings_add(headings, label, "channel", CONTENT_NUMBERS);

        g_strlcpy(heading->unit, g_strstrip(signal->physdimension), sizeof heading->unit);
        /* BioSemi's name for the channel of triggers, and MNE's. */
        if (text_matches("^(status|trigger|sti ?014)$", label))
            heading->not_data = "event codes";
    }
    return g_steal_pointer(&file);
}

void edf_close(edf_file *file)
{
    edfclose_file(file->header.handle);
    g_free(file);
}

static const struct edf_param_struct *signal_of(const edf_file *file, const cli_column *column)
{
    return &file->header.signalparam[column->position];
}

static double rate_of(const edf_file *file, const cli_column *column)
{
    return signal_of(file, column)->smp_in_datarecord * (double)EDFLIB_TIME_DIMENSION /
           (double)file->header.datarecord_duration;
}

/* A signal with the sample rate that most of them have. */
static const cli_column *usual_signal(const edf_file *file, const GPtrArray *columns)
{
    const cli_column *usual = columns->pdata[0];
    for (guint i = 0, most = 0; i < columns->len; i++) {
        guint count = 0;
        for (guint k = 0; k < columns->len; k++)
            count += rate_of(file, columns->pdata[k]) == rate_of(file, columns->pdata[i]);
        if (count > most) {
            most = count;
            usual = columns->pdata[i];
        }
    }
    return usual;
}

static bool check_rates(const edf_file *file, const GPtrArray *columns, GError **error)
{
    double rate = rate_of(file, usual_signal(file, columns));
    g_autoptr(GString) others = g_string_new(nullptr);
    for (guint i = 0; i < columns->len; i++)
        if (rate_of(file, columns->pdata[i]) != rate)
            column_append_argument(others, columns->pdata[i]);
    return others->len == 0 ||
           FAIL(error, EXIT_DATA,
                "the signals have different sample rates; --ignore %s leaves those at %g Hz",
                others->str, rate);
}

bool edf_read(const edf_file *file, const GPtrArray *columns, cli_dataset *data, GError **error)
{
    int64_t samples = signal_of(file, columns->pdata[0])->smp_in_file;
    if (!check_rates(file, columns, error) || !dataset_reserve(data, samples, error))
        return false;
    for (; data->rows < samples; data->rows += MIN(BLOCK_SAMPLES, samples - data->rows)) {
        int count = (int)MIN(BLOCK_SAMPLES, samples - data->rows);
        for (guint i = 0; i < columns->len; i++) {
            const cli_column *column = columns->pdata[i];
            double block[BLOCK_SAMPLES];
            if (edfread_physical_samples(file->header.handle, (int)column->position, count,
                                         block) != count)
                return FAIL(error, EXIT_FILE, "signal \"%s\" could not be read", column->name);
            for (int k = 0; k < count; k++)
                data->values[(data->rows + k) * data->width + i] = block[k];
        }
    }
    return true;
}

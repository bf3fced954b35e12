/* EDFlib refuses a file for any departure from the specification, with one code for them all. Real
 * files depart in fields that have no bearing on the samples: a date's form, µV for uV, or a filter
 * named for the annotations, as in all of PhysioNet's motor imagery recordings. */
#include "reading/edf_repair.h"

#include "reading/doubt.h"

#include <edflib.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The header has one part of this size for the file, and one for each signal. */
constexpr size_t PART_BYTES = 256;

/* A field's offset and width in its part, from the EDF specification. */
typedef struct edf_field {
    size_t offset, width;
} edf_field;

constexpr edf_field PATIENT = {8, 80};
constexpr edf_field RECORDING = {88, 80};
constexpr edf_field START = {168, 16};
constexpr edf_field RECORDS = {236, 8};
constexpr edf_field SIGNALS = {252, 4};

constexpr edf_field LABEL = {0, 16};
constexpr edf_field TRANSDUCER = {16, 80};
constexpr edf_field DIMENSION = {96, 8};
constexpr edf_field PREFILTER = {136, 80};
constexpr edf_field SAMPLES_IN_RECORD = {216, 8};
constexpr edf_field RESERVED = {224, 32};

/* The signals' parts are interleaved: all the labels, then all the transducers, and so on. */
static edf_field of_signal(edf_field field, size_t signal, size_t signals)
{
    return (edf_field){PART_BYTES + field.offset * signals + field.width * signal, field.width};
}

static double read_field(const char *header, edf_field field)
{
    g_autofree char *text = g_strndup(header + field.offset, field.width);
    return g_ascii_strtod(text, nullptr);
}

static void write_field(char *header, edf_field field, const char *text)
{
    for (size_t i = 0; i < field.width; i++)
        header[field.offset + i] = *text ? *text++ : ' ';
}

/* Keeps printable ASCII, and makes u of the µ of Latin-1 and UTF-8. */
static void respell_field(char *header, edf_field field)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (const char *at = header + field.offset; at < header + field.offset + field.width; at++)
        if (g_ascii_isprint(*at) || *at == '\xb5')
            g_string_append_c(text, *at == '\xb5' ? 'u' : *at);
    write_field(header, field, g_strchug(text->str));
}

static void reset_descriptions(char *header, size_t signals)
{
    write_field(header, PATIENT, "X X X X");
    write_field(header, RECORDING, "Startdate X X X X");
    write_field(header, START, "01.01.8500.00.00");
    for (size_t i = 0; i < signals; i++) {
        respell_field(header, of_signal(LABEL, i, signals));
        respell_field(header, of_signal(DIMENSION, i, signals));
        write_field(header, of_signal(TRANSDUCER, i, signals), "");
        write_field(header, of_signal(PREFILTER, i, signals), "");
        write_field(header, of_signal(RESERVED, i, signals), "");
    }
}

/* Reduces `*size` to whole records, and makes the header count them. A count of -1 marks a
 * recording that was still being written. */
static bool count_records(char *header, size_t signals, size_t *size, bool as_is, GError **error)
{
    double record_bytes = 0;
    for (size_t i = 0; i < signals; i++)
        record_bytes +=
            read_field(header, of_signal(SAMPLES_IN_RECORD, i, signals)) * (*header == '0' ? 2 : 3);
    double stated = read_field(header, RECORDS), present = (double)*size / record_bytes;
    if (!(record_bytes >= 1 && present >= 1))
        return FAIL(error, EXIT_DATA, "the recording has no whole record");
    if (stated < 1)
        stated = ceil(present);
    if (present != stated &&
        !doubt(as_is, error,
               "the recording is %s, with %.6g of its %.0f records; copy or record it again",
               present < stated ? "cut short" : "longer than its header says", present, stated))
        return false;
    double records = floor(fmin(present, stated));
    g_autofree char *text = g_strdup_printf("%.0f", records);
    write_field(header, RECORDS, text);
    *size = (size_t)(records * record_bytes);
    return true;
}

static int refuse(const char *reason, GError **error)
{
    (void)FAIL(error, EXIT_DATA, "%s", reason);
    return -1;
}

int edf_repair(const char *path, bool as_is, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, nullptr);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    const char *bytes = size >= PART_BYTES ? g_mapped_file_get_contents(file) : nullptr;
    double signals = bytes && (*bytes == '0' || *bytes == '\xff') ? read_field(bytes, SIGNALS) : 0;
    if (!(signals >= 1))
        return refuse("the file does not begin with an EDF or BDF header", error);
    if (signals > EDFLIB_MAXSIGNALS)
        return refuse("the signals are past EDFlib's limit of " G_STRINGIFY(EDFLIB_MAXSIGNALS),
                      error);
    size_t header_bytes = (1 + (size_t)signals) * PART_BYTES;
    if (size < header_bytes)
        return refuse("the recording is cut short inside its header", error);
    g_autofree char *header = g_memdup2(bytes, header_bytes);
    size -= header_bytes;
    reset_descriptions(header, (size_t)signals);
    if (!count_records(header, (size_t)signals, &size, as_is, error))
        return -1;
    int copy = memfd_create("edf", MFD_CLOEXEC);
    FILE *stream = copy >= 0 ? fdopen(dup(copy), "wb") : nullptr;
    bool written = stream && fwrite(header, header_bytes, 1, stream) == 1 &&
                   fwrite(bytes + header_bytes, size, 1, stream) == 1;
    if (stream && fclose(stream) == 0 && written)
        return copy;
    (void)FAIL(error, EXIT_FILE, "cannot make a copy in memory: %s", g_strerror(errno));
    if (copy >= 0)
        close(copy);
    return -1;
}

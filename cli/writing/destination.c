#include "writing/destination.h"

#include "reading/formats.h"
#include "writing/table.h"

bool destination_check(const char *path, GError **error)
{
    const cli_format *format = path ? format_named(path) : nullptr;
    if (!format || format->kind == FORMAT_TABLE ||
        (format->kind == FORMAT_AUDIO && !names_gzip(path)))
        return true;
    return FAIL(error, EXIT_USAGE,
                "cannot write %s in the format that its name says; write .csv, .tsv, either with "
                ".gz, or from audio .wav or .flac",
                path);
}

bool destination_write(const cli_destination *to, const cli_results *results, GError **error)
{
    const cli_format *format = to->path ? format_named(to->path) : nullptr;
    g_auto(cli_output) output = {};
    if (!format || format->kind == FORMAT_TABLE)
        return output_open(&output, to->path, to->inputs, error) &&
               write_table(results, format ? (char)format->detail : ',',
                           to->path && names_gzip(to->path), &output, error) &&
               output_commit(&output, error);
    if (!to->audio)
        return FAIL(
            error, EXIT_USAGE,
            "only audio can become audio: the data has no sample rate or full scale for it");
    SF_INFO info;
    return choose_audio_format(results, format->detail, to->audio, &info, error) &&
           output_open(&output, to->path, to->inputs, error) &&
           write_audio(results, info, to->level, &output, error) && output_commit(&output, error);
}

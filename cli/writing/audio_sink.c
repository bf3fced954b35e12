/* On closing, libsndfile writes a FLAC file's last frames and mends any file's header, and does not
 * say if that fails. So its writes pass through here. */
#include "writing/audio_sink.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static int descriptor_of(const audio_sink *sink)
{
    return fileno(sink->output->stream);
}

static sf_count_t get_length(void *sink)
{
    struct stat file;
    return fstat(descriptor_of(sink), &file) == 0 ? file.st_size : -1;
}

static sf_count_t seek(sf_count_t offset, int whence, void *sink)
{
    return lseek(descriptor_of(sink), offset, whence);
}

static sf_count_t tell(void *sink)
{
    return seek(0, SEEK_CUR, sink);
}

static sf_count_t write_bytes(const void *bytes, sf_count_t count, void *user)
{
    audio_sink *sink = user;
    sf_count_t done = 0;
    while (done < count && !sink->failure) {
        ssize_t written = write(descriptor_of(sink), (const char *)bytes + done, count - done);
        if (written > 0)
            done += written;
        else
            sink->failure = written < 0 ? errno : EIO;
    }
    return done;
}

static bool refuse(const audio_sink *sink, const char *otherwise, GError **error)
{
    return FAIL(error, EXIT_FILE, "cannot write %s: %s", sink->output->name,
                sink->failure ? g_strerror(sink->failure) : otherwise);
}

bool audio_sink_open(audio_sink *sink, const cli_output *output, SF_INFO format, GError **error)
{
    static SF_VIRTUAL_IO calls = {
        .get_filelen = get_length, .seek = seek, .write = write_bytes, .tell = tell};
    *sink = (audio_sink){.output = output};
    /* libsndfile knows which formats can go down a pipe, but only if it sees the pipe. */
    sink->file = tell(sink) < 0 ? sf_open_fd(descriptor_of(sink), SFM_WRITE, &format, SF_FALSE)
                                : sf_open_virtual(&calls, SFM_WRITE, &format, sink);
    if (!sink->file)
        return refuse(sink, sf_strerror(nullptr), error);
    /* With this, libsndfile scales integers as it does when it reads them, and 1.0 cannot wrap. */
    sf_command(sink->file, SFC_SET_CLIPPING, nullptr, SF_TRUE);
    return true;
}

bool audio_sink_write(const audio_sink *sink, const double *samples, int64_t frames, GError **error)
{
    return (sf_writef_double(sink->file, samples, frames) == frames && !sink->failure) ||
           refuse(sink, sf_strerror(sink->file), error);
}

bool audio_sink_close(audio_sink *sink, GError **error)
{
    int status = sf_close(g_steal_pointer(&sink->file));
    return (status == 0 && !sink->failure) || refuse(sink, sf_error_number(status), error);
}

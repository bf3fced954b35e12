/* Saving and loading, to paths and buffers. */
#include "core/machine.h"
#include "model/decode.h"
#include "model/encode.h"
#include "model/pack.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* These return 0 or an errno, and leave no file open: a failing call could not close one. */

static int transfer(int file, unsigned char *bytes, int64_t size, bool writing)
{
    for (int64_t done = 0; done < size;) {
        size_t step = (size_t)icai_min(size - done, 1 << 30);
        ssize_t moved = writing ? write(file, bytes + done, step) : read(file, bytes + done, step);
        if (moved > 0)
            done += moved;
        else if (moved == 0 || errno != EINTR)
            return moved == 0 ? EIO : errno;
    }
    return 0;
}

static int unfit_kind(const struct stat *about)
{
    return S_ISREG(about->st_mode) ? 0 : S_ISDIR(about->st_mode) ? EISDIR : ESPIPE;
}

/* Reads up to `capacity` bytes, and gives the file's whole size. */
static int read_file(const char *path, unsigned char *bytes, int64_t capacity, int64_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno;
    struct stat about = {};
    int error = fstat(file, &about) == 0 ? unfit_kind(&about) : errno;
    *size = about.st_size;
    if (error == 0)
        error = transfer(file, bytes, icai_min(capacity, *size), false);
    close(file);
    return error;
}

/* Writes beside the target, then renames. A link is followed, and permissions are kept. */
static int replace_file(const char *path, unsigned char *bytes, int64_t size)
{
    char resolved[PATH_MAX], temporary[PATH_MAX + 32];
    struct stat old;
    bool exists = realpath(path, resolved) && stat(resolved, &old) == 0;
    if (exists && unfit_kind(&old))
        return unfit_kind(&old);
    const char *target = exists ? resolved : path, *slash = strrchr(target, '/');
    if (strlen(target) >= PATH_MAX)
        return ENAMETOOLONG;
    uint64_t unique =
        icai_hash((uint64_t)(1e9 * icai_seconds()), (uintptr_t)bytes + (uint64_t)getpid());
    snprintf(temporary, sizeof temporary, "%.*s.ica-%016" PRIx64,
             slash ? (int)(slash - target) + 1 : 0, target, unique);
    mode_t mode = exists ? old.st_mode & 0777 : 0666;
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0)
        return errno;
    if (exists)
        fchmod(file, mode); /* undoes the umask, where the file system has permissions */
    int error = transfer(file, bytes, size, true);
    if (error == 0 && fsync(file) != 0)
        error = errno;
    if (close(file) != 0 && error == 0)
        error = errno;
    if (error == 0 && rename(temporary, target) != 0)
        error = errno;
    if (error != 0)
        unlink(temporary);
    return error;
}

static void require_io(icai_call *call, const char *verb, const char *path, int error)
{
    if (error != 0)
        icai_fail(call, ICA_ERR_IO, "cannot %s \"%.300s\": %s", verb, path,
                  error == ESPIPE ? "it is not a regular file" : strerror(error));
}

static void require_path(icai_call *call, const char *path)
{
    if (!path)
        icai_fail(call, ICA_ERR_ARGUMENT, "path is NULL");
}

typedef struct saving {
    const ica_model *model;
    const char *path;
} saving;

static void save(icai_call *call, void *arguments)
{
    const saving *job = arguments;
    icai_require(call, icai_check_cluster(call->ctx, job->model, 0));
    require_path(call, job->path);
    int64_t size = icai_encode(job->model, nullptr);
    unsigned char *bytes = icai_bulk(call, size, 1);
    icai_encode(job->model, bytes);
    require_io(call, "write", job->path, replace_file(job->path, bytes, size));
}

ica_status ica_model_save(ica_ctx *ctx, const ica_model *model, const char *path)
{
    return icai_run(ctx, "model_save", ICAI_LOCAL, save, &(saving){model, path});
}

ica_status ica_model_save_buffer(ica_ctx *ctx, const ica_model *model, void *buffer,
                                 int64_t capacity, int64_t *size)
{
    ica_status status = icai_check_cluster(ctx, model, 0);
    if (status != ICA_OK)
        return status;
    if (!size)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "size is NULL");
    *size = icai_encode(model, nullptr);
    if (buffer && capacity < *size)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT,
                           "the model needs %" PRId64 " bytes, but the capacity is %" PRId64, *size,
                           capacity);
    if (buffer)
        icai_encode(model, buffer);
    return ICA_OK;
}

static ica_model *draft_from_path(icai_call *call, const void *path)
{
    require_path(call, path);
    unsigned char header[ICAI_HEADER_BYTES];
    int64_t size = 0, capacity = 0;
    unsigned char *bytes = nullptr;
    /* Again if the file was replaced between the two readings. */
    while (!bytes || size > capacity) {
        require_io(call, "read", path, read_file(path, header, sizeof header, &capacity));
        icai_check_header(call, header, capacity);
        bytes = icai_bulk(call, capacity, 1);
        require_io(call, "read", path, read_file(path, bytes, capacity, &size));
    }
    return icai_decode(call, bytes, size);
}

ica_status ica_model_load(ica_ctx *ctx, const char *path, ica_model **out)
{
    return icai_make_model(ctx, "model_load", ICAI_LOCAL, draft_from_path, path, out);
}

typedef struct loading {
    const unsigned char *bytes;
    int64_t size;
} loading;

static ica_model *draft_from_buffer(icai_call *call, const void *arguments)
{
    const loading *job = arguments;
    if (job->size < 0)
        icai_fail(call, ICA_ERR_ARGUMENT, "the buffer's size is negative");
    if (!job->bytes && job->size > 0)
        icai_fail(call, ICA_ERR_ARGUMENT, "buffer is NULL");
    return icai_decode(call, job->bytes, job->size);
}

ica_status ica_model_load_buffer(ica_ctx *ctx, const void *buffer, int64_t size, ica_model **out)
{
    return icai_make_model(ctx, "model_load_buffer", ICAI_LOCAL, draft_from_buffer,
                           &(loading){buffer, size}, out);
}

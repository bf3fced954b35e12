#include "writing/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic(const char *) temporary_to_remove;

static void remove_temporary_and_exit(int signal_number)
{
    const char *temporary = temporary_to_remove;
    if (temporary)
        unlink(temporary);
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void remove_on_signal(const char *temporary)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    temporary_to_remove = temporary;
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        if (signal(fatal[i], remove_temporary_and_exit) == SIG_IGN) /* as under nohup */
            (void)signal(fatal[i], SIG_IGN);
}

bool output_fail(const cli_output *output, GError **error)
{
    return FAIL(error, EXIT_FILE, "cannot write %s: %s", output->name, g_strerror(errno));
}

static bool is_same_file(const char *path, const struct stat *file)
{
    struct stat other;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other)) == 0 &&
           other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* The temporary lies beside the file that a link leads to, and has that file's permissions. */
static bool open_temporary(cli_output *output, const char *path, const struct stat *old,
                           GError **error)
{
    output->target = old ? realpath(path, nullptr) : strdup(path);
    if (!output->target || (old && access(path, W_OK) != 0))
        return output_fail(output, error);
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".ica-XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(temporary, O_RDWR, old ? 0600 : 0666);
    if (descriptor < 0)
        return output_fail(output, error);
    output->temporary = g_steal_pointer(&temporary);
    remove_on_signal(output->temporary);
    if (old)
        (void)fchmod(descriptor, old->st_mode & 0777); /* some file systems have none */
    output->stream = fdopen(descriptor, "wb");
    return output->stream || output_fail(output, error);
}

bool output_open(cli_output *output, const char *path, char *const *inputs, GError **error)
{
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        *output = (cli_output){.name = "standard output", .stream = stdout};
        return true;
    }
    *output = (cli_output){.name = path};
    struct stat old;
    if (stat(path, &old) != 0)
        return open_temporary(output, path, nullptr, error);
    if (!S_ISREG(old.st_mode)) {
        output->stream = fopen(path, "wb");
        return output->stream || output_fail(output, error);
    }
    for (; *inputs; inputs++)
        if (is_same_file(*inputs, &old))
            return FAIL(error, EXIT_USAGE, "%s is an input; give the output another name", path);
    return open_temporary(output, path, &old, error);
}

bool output_commit(cli_output *output, GError **error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return output_fail(output, error);
    if (!output->temporary)
        return true;
    if (fsync(fileno(output->stream)) != 0 || rename(output->temporary, output->target) != 0)
        return output_fail(output, error);
    temporary_to_remove = nullptr;
    g_clear_pointer(&output->temporary, g_free);
    return true;
}

void output_clear(cli_output *output)
{
    if (output->stream && output->stream != stdout)
        (void)fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    temporary_to_remove = nullptr;
    g_free(output->temporary);
    free(output->target);
}

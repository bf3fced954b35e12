#include "reading/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Large enough that the calls cost nothing beside the bytes. */
constexpr size_t CHUNK_BYTES = 1 << 20;

/* 67 bytes for each of MAX_COLUMNS cells. */
constexpr size_t MAX_LINE_BYTES = 64 << 20;

static bool starts_with(GBytes *bytes, const char *start)
{
    return g_bytes_get_size(bytes) >= strlen(start) &&
           memcmp(g_bytes_get_data(bytes, nullptr), start, strlen(start)) == 0;
}

/* A few megabytes of gzip can hold gigabytes, so the limits are checked as the text arrives. The
 * numbers need room too, which is why the text may take only half of the memory. */
static bool read_chunks(gzFile file, char **text, size_t *size, GError **error)
{
    size_t most = (size_t)sysconf(_SC_PHYS_PAGES) / 2 * (size_t)sysconf(_SC_PAGESIZE);
    size_t capacity = 0, line_bytes = 0;
    for (int count = 1; count > 0;) {
        if (*size + CHUNK_BYTES > capacity) {
            capacity += capacity / 2 + CHUNK_BYTES;
            char *larger = *size <= most ? g_try_realloc(*text, capacity) : nullptr;
            if (!larger)
                return FAIL(error, EXIT_COMPUTATION,
                            "there is not enough memory for more than %zu bytes of text", *size);
            *text = larger;
        }
        char *chunk = *text + *size;
        count = gzread(file, chunk, CHUNK_BYTES);
        size_t length = MAX(count, 0);
        *size += length;
        line_bytes =
            memchr(chunk, '\n', length) || memchr(chunk, '\r', length) ? 0 : line_bytes + length;
        if (line_bytes > MAX_LINE_BYTES)
            return FAIL(error, EXIT_DATA, "a line is longer than the limit of %zu MiB",
                        MAX_LINE_BYTES >> 20);
    }
    int status, cause = errno;
    gzerror(file, &status);
    if (status == Z_ERRNO)
        return FAIL(error, EXIT_FILE, "%s", g_strerror(cause));
    return status == Z_OK || FAIL(error, EXIT_DATA, "the gzip data is %s",
                                  status == Z_BUF_ERROR ? "cut short" : "damaged");
}

/* zlib passes through what is not gzip, so it reads every pipe. It closes the descriptor. */
static GBytes *read_stream(int descriptor, GError **error)
{
    gzFile file = gzdopen(descriptor, "rb");
    g_autofree char *text = nullptr;
    size_t size = 0;
    bool read = read_chunks(file, &text, &size, error);
    gzclose(file);
    return read ? g_bytes_new_take(g_steal_pointer(&text), size) : nullptr;
}

GBytes *text_file_load(const char *path, GError **error)
{
    bool piped = strcmp(path, "-") == 0;
    int descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (descriptor < 0) {
        (void)FAIL(error, EXIT_FILE, "%s", g_strerror(errno));
        return nullptr;
    }
    /* Mapping spares a copy. A pipe maps as nothing, or not at all. */
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, nullptr);
    g_autoptr(GBytes) mapped = file ? g_mapped_file_get_bytes(file) : nullptr;
    if (!mapped || g_bytes_get_size(mapped) == 0 || starts_with(mapped, "\x1f\x8b"))
        return read_stream(descriptor, error);
    close(descriptor);
    return g_steal_pointer(&mapped);
}

GBytes *text_file_decode(GBytes *bytes, const char *encoding, GError **error)
{
    gsize size = g_bytes_get_size(bytes);
    if (!encoding && (starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff")))
        encoding = "UTF-16";
    g_autoptr(GBytes) text = g_bytes_ref(bytes);
    if (encoding && size > 0) {
        g_autoptr(GError) cause = nullptr;
        char *decoded = g_convert(g_bytes_get_data(bytes, nullptr), (gssize)size, "UTF-8", encoding,
                                  nullptr, &size, &cause);
        if (!decoded) {
            (void)FAIL(error, EXIT_DATA, "--encoding %s: %s", encoding, cause->message);
            return nullptr;
        }
        g_bytes_unref(text);
        text = g_bytes_new_take(decoded, size);
    }
    static const char byte_order_mark[] = "\ufeff";
    size_t skipped = starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    return g_bytes_new_from_bytes(text, skipped, size - skipped);
}

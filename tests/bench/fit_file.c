/* fit_file THREADS COLUMNS WAY LIMIT PATH: the seconds and the most bytes allocated for a default
 * Fast ICA of a file of doubles. WAY is 0 to load it first, 1 to map it, and 2 for a reader; LIMIT
 * is memory_limit, or -1. */
#include "bench.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LOADED, MAPPED, READ };

typedef struct ledger {
    size_t now;
    size_t most;
} ledger;

static void *allocate(void *user, size_t bytes)
{
    ledger *book = user;
    void *block = malloc(bytes);
    book->now += malloc_usable_size(block);
    book->most = book->now > book->most ? book->now : book->most;
    return block;
}

static void release(void *user, void *block)
{
    ((ledger *)user)->now -= malloc_usable_size(block);
    free(block);
}

typedef struct source {
    int file;
    int64_t row_bytes;
} source;

static int read_rows(void *user, const ica_block *block, int64_t *rows)
{
    const source *from = user;
    ssize_t bytes = pread(from->file, block->x, (size_t)(block->capacity * from->row_bytes),
                          block->first_row * from->row_bytes);
    *rows = bytes / from->row_bytes;
    return bytes < 0;
}

static double *load(source *from, int64_t rows)
{
    enum { HUGE_PAGE = 2 << 20 };
    size_t bytes = (size_t)(rows * from->row_bytes + HUGE_PAGE) / HUGE_PAGE * HUGE_PAGE;
    char *values = aligned_alloc(HUGE_PAGE, bytes);
    madvise(values, bytes, MADV_HUGEPAGE);
    for (int64_t done = 0, got = 0; done < rows; done += got) {
        ica_block block = {done, rows - done, .x = values + done * from->row_bytes};
        if (!values || read_rows(from, &block, &got) != 0 || got == 0)
            exit(1);
    }
    return (double *)values;
}

static double time_fit(ica_ctx *ctx, char **arguments, const ica_matrix *x, source *from)
{
    int64_t limit = argument(6, arguments, 4);
    ica_data *data;
    ica_model *model;
    check(ctx, ica_set_int(ctx, "threads", argument(6, arguments, 1)));
    check(ctx, limit < 0 ? ICA_OK : ica_set_int(ctx, "memory_limit", limit));
    check(ctx, x->data
                   ? ica_data_new(ctx, x, NULL, NULL, &data)
                   : ica_data_from_reader(ctx, read_rows, from, ICA_FLOAT64, x->cols, 0, 0, &data));
    double start = seconds();
    check(ctx, ica_fastica(ctx, data, NULL, &model));
    double taken = seconds() - start;
    if (ica_model_flags(model) & ICA_FLAG_NOT_CONVERGED)
        exit(1);
    ica_model_free(model);
    ica_data_free(data);
    ica_ctx_free(ctx);
    return taken;
}

int main(int count, char **arguments)
{
    argument(count, arguments, 5);
    int64_t cols = argument(count, arguments, 2), way = argument(count, arguments, 3);
    source from = {open(arguments[5], O_RDONLY), cols * (int64_t)sizeof(double)};
    int64_t bytes = lseek(from.file, 0, SEEK_END), rows = bytes / from.row_bytes;
    if (rows < 1)
        return 1;
    double *loaded = way == LOADED ? load(&from, rows) : NULL;
    ica_matrix x = ica_rows_f64(
        way == MAPPED ? mmap(NULL, (size_t)bytes, PROT_READ, MAP_SHARED, from.file, 0) : loaded,
        rows, cols);

    /* Memory is counted in a run of its own, since only the default allocator gets huge pages. */
    ledger book = {0};
    time_fit(ica_ctx_new_with_allocator(allocate, release, &book), arguments, &x, &from);
    double fastest = INFINITY;
    for (int round = 0; round < 3; round++)
        fastest = fmin(fastest, time_fit(ica_ctx_new(), arguments, &x, &from));
    printf("{\"seconds\": %g, \"bytes\": %zu}\n", fastest, book.most);
    free(loaded);
    return 0;
}

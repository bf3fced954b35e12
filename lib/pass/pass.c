#include "pass/pass.h"

#include "core/progress.h"
#include "core/ranks.h"
#include "core/view.h"
#include "pass/reader.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>

/* Of a batch from a reader: two of them fit in a shared cache. */
enum { BATCH_BYTES = 2 << 20 };

/* Past this, a batch is not enlarged for the threads' sake, nor before the rows are known to fill
 * it. It is one tile of 75,000 doubles a row. */
enum { LARGE_BATCH_BYTES = 256 << 20 };

/* Wider tiles leave the second cache, so they are loaded a panel at a time if the job allows. */
constexpr int64_t MOST_COLUMNS_AT_ONCE = 2 * ICAI_PANEL;

/* ica/apply.h promises that so many rows start no thread. */
constexpr int64_t MOST_LIVE_ROWS = 256;

/* A workspace past this, 940 MB, is freed after its pass. Kept, it would be split by the next small
 * request, and each later pass would take another. */
constexpr int64_t MOST_KEPT_COLUMNS = 1 << 18;

typedef struct workspace {
    alignas(ICAI_ALIGNMENT) icai_tile tile;
    icai_lookahead ahead;
    int64_t reached;    /* the end of the last chunk */
    int64_t failed_at;  /* the first row of the tile that failed, or INT64_MAX */
    icai_loader loader; /* its bad cell has no name if the fault was in a result */
} workspace;

/* Holds one chunk's sums until its turn comes to be added. */
typedef struct slot {
    alignas(ICAI_ALIGNMENT) atomic_bool full;
    double *values;
    int64_t first_col, end_col;
} slot;

typedef struct engine {
    icai_call *call;
    const icai_rows *rows;
    const icai_pass *pass;
    bool by_panels;
    int64_t chunk_rows, chunk_cols;
    int64_t workers;
    workspace *workspaces;
    int64_t slot_count;
    slot *slots;
    double *totals;

    const icai_table *table; /* the rows now being summed, from `begin` up to `end` */
    int64_t begin, end;
    int64_t skipped;           /* rows from `begin` on that are not visited */
    const icai_batch *earlier; /* a reader's rows before those, if the pass has a history */
    alignas(ICAI_ALIGNMENT) atomic_int_fast64_t next_chunk;
    atomic_int_fast64_t chunks_added;
    atomic_flag adding;
    atomic_bool failed;
} engine;

/* As when a model is applied. A few wide rows can then be shared among the threads by strips. */
static bool needs_no_whole_tiles(const engine *e)
{
    const icai_pass *pass = e->pass;
    return e->by_panels && pass->access == ICAI_BY_PANELS && !e->rows->read && !pass->history &&
           !pass->wants && pass->sums + pass->maxima + pass->column_sums == 0;
}

/* Long enough that adding a chunk's sums costs little, short enough to share out evenly. On two
 * threads, a third or three times the 512 or the 32 makes no measurable difference. */
static int64_t chunk_rows_of(const engine *e)
{
    enum { ENOUGH_CHUNKS = 24 };
    const icai_rows *rows = e->rows;
    if (needs_no_whole_tiles(e) && rows->count > MOST_LIVE_ROWS &&
        rows->count < (int64_t)ENOUGH_CHUNKS * ICAI_TILE)
        return icai_round_up(1 + rows->count / ENOUGH_CHUNKS, ICAI_STRIP);
    if (icai_width(rows) >= ICAI_MANY_COLUMNS)
        return ICAI_TILE;
    int64_t tiles = icai_min(32, icai_max(4, 512 / icai_max(1, icai_width(rows))));
    int64_t visited = rows->count / icai_max(1, e->pass->batches);
    if (rows->counted)
        tiles = icai_max(1, icai_min(tiles, visited / ((int64_t)ENOUGH_CHUNKS * ICAI_TILE)));
    return tiles * ICAI_TILE;
}

/* If a row's weight depends on its values, each part of a tile has to read them all. Only work that
 * grows as the square of the columns repays that. */
int64_t icai_columns_each_visit(const icai_rows *rows, const icai_pass *pass)
{
    int64_t width = icai_width(rows);
    bool rereads = rows->drop_missing || rows->fence;
    bool shared = pass->access == ICAI_SEPARABLE && width >= ICAI_MANY_COLUMNS && !rows->chosen &&
                  (!rereads || pass->work >= width * width);
    return shared ? ICAI_MANY_COLUMNS / 2 : icai_max(1, width);
}

static int64_t chunks_across(const engine *e)
{
    return icai_max(1, icai_divide_up(icai_width(e->rows), e->chunk_cols));
}

static int64_t sums_for(const icai_pass *pass, int64_t cols)
{
    return pass->sums + cols * pass->column_sums;
}

static void clear(const icai_pass *pass, int64_t cols, double *values)
{
    memset(values, 0, (size_t)sums_for(pass, cols) * sizeof *values);
    for (int64_t i = 0; i < pass->maxima; i++)
        values[pass->sums + i] = -INFINITY;
}

static double *new_results(icai_call *call, const icai_pass *pass, int64_t cols)
{
    return icai_raw_scratch(call, sums_for(pass, cols) + pass->maxima, sizeof(double));
}

static void add_sums(double *restrict totals, const double *restrict part, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        totals[i] += part[i];
}

static void add_results(const icai_pass *pass, double *totals, const slot *part)
{
    if (part->first_col == 0)
        add_sums(totals, part->values, pass->sums);
    add_sums(totals + sums_for(pass, part->first_col), part->values + pass->sums,
             (part->end_col - part->first_col) * pass->column_sums);
    for (int64_t i = pass->sums; i < pass->sums + pass->maxima; i++)
        totals[i] = fmax(totals[i], part->values[i]);
}

/* Adds the chunks that are next in order, unless another thread is already doing so. */
static void add_finished_chunks(engine *e)
{
    if (atomic_flag_test_and_set(&e->adding))
        return;
    for (slot *next; (next = &e->slots[e->chunks_added % e->slot_count])->full; e->chunks_added++) {
        add_results(e->pass, e->totals, next);
        next->full = false;
    }
    atomic_flag_clear(&e->adding);
}

/* Where the tile from row `first` lies, if that is in one piece. */
static icai_lookahead memory_of_tile(const engine *e, int64_t first)
{
    const ica_matrix *x = &e->table->x;
    const char *start = e->pass->copy;
    int64_t row_bytes = e->pass->copy_row_bytes;
    if (!start && !e->rows->sampling && x->col_stride == 1 && x->row_stride == x->cols) {
        start = x->data;
        row_bytes = x->cols * icai_type_size(x->type);
    }
    if (!start || first < e->begin || first >= e->end || e->pass->wants || e->by_panels)
        return (icai_lookahead){};
    start += (first - e->begin) * row_bytes;
    return (icai_lookahead){start, start + icai_min(ICAI_TILE, e->end - first) * row_bytes};
}

static bool load(const engine *e, workspace *own)
{
    bool earlier = e->earlier && own->tile.first < e->begin;
    own->loader.table = earlier ? &e->earlier->table : e->table;
    own->loader.table_first = earlier ? e->earlier->first : e->begin;
    return e->pass->copy || icai_load_tile(&own->loader, &own->tile);
}

static void visit_tiles(engine *e, workspace *own, int64_t first, int64_t end)
{
    icai_tile *tile = &own->tile;
    for (; first < end && !icai_is_cancelled(e->call->ctx); first += ICAI_TILE) {
        tile->first = first;
        tile->count = icai_min(ICAI_TILE, end - first);
        tile->rows = icai_round_up(tile->count, ICAI_STRIP);
        if (e->pass->wants && !e->pass->wants(e->pass->job, first, tile->count))
            continue;
        /* Past its chunk a worker can only guess that the others will each take one. */
        int64_t theirs = first + ICAI_TILE < end ? 0 : (e->workers - 1) * e->chunk_rows;
        own->ahead = memory_of_tile(e, first + ICAI_TILE + theirs);
        if (!load(e, own) || !e->pass->visit(e->pass->job, tile) || !icai_is_sound(tile)) {
            own->failed_at = first;
            e->failed = true;
            return;
        }
    }
}

static void visit_chunk(engine *e, workspace *own, int64_t first, const slot *place)
{
    double *results = place->values;
    own->tile.first_col = place->first_col;
    own->tile.end_col = place->end_col;
    int64_t lead_in = first - icai_round_up(e->pass->history, ICAI_TILE);
    own->tile.sums = own->tile.maxima = nullptr;
    visit_tiles(e, own, icai_max(own->reached, lead_in), first);
    clear(e->pass, place->end_col - place->first_col, results);
    own->tile.sums = results;
    own->tile.maxima = own->tile.column_sums = results + e->pass->sums;
    own->reached = icai_min(first + e->chunk_rows, e->end);
    visit_tiles(e, own, first, own->reached);
}

/* Chunks are claimed in order and always finished, so the first bad cell is the one reported. */
static void work(void *shared, int64_t worker)
{
    engine *e = shared;
    int64_t across = chunks_across(e);
    while (worker < e->workers && !e->failed && !icai_is_cancelled(e->call->ctx)) {
        int64_t chunk = e->next_chunk++,
                first = e->begin + e->skipped + chunk / across * e->chunk_rows;
        if (first >= e->end)
            return;
        while (chunk >= e->chunks_added + e->slot_count) {
            sched_yield();
            add_finished_chunks(e);
        }
        slot *place = &e->slots[chunk % e->slot_count];
        place->first_col = chunk % across * e->chunk_cols;
        place->end_col = icai_min(place->first_col + e->chunk_cols, icai_width(e->rows));
        visit_chunk(e, &e->workspaces[worker], first, place);
        place->full = true;
        add_finished_chunks(e);
        if (worker == 0)
            icai_heartbeat(e->call);
    }
}

static void begin_rows(engine *e, const icai_table *table, int64_t begin, int64_t count)
{
    e->table = table;
    e->begin = begin;
    e->end = begin + e->skipped + count;
    e->next_chunk = e->chunks_added = 0;
    if (e->workers > 1)
        icai_pool_open_job(&e->call->pool, work, e);
}

static void report_failure(const engine *e)
{
    const workspace *first = e->workspaces;
    for (int64_t i = 1; i < e->workers; i++)
        if (e->workspaces[i].failed_at < first->failed_at)
            first = &e->workspaces[i];
    const icai_bad_cell *bad = &first->loader.bad;
    if (bad->name)
        icai_require(e->call, icai_refuse_cell(e->call->ctx, ICA_ERR_DATA, bad->name, bad->row,
                                               bad->col, bad->value));
    icai_fail(e->call, ICA_ERR_NUMERIC,
              "a result among rows %" PRId64 " to %" PRId64 " is too large for its type",
              first->failed_at, first->failed_at + first->tile.count - 1);
}

/* The caller joins in, and returns when those rows are all summed. */
static void finish(engine *e)
{
    work(e, 0);
    if (e->workers > 1)
        icai_pool_close_job(&e->call->pool);
    add_finished_chunks(e);
    if (e->failed)
        report_failure(e);
    icai_stop_if_cancelled(e->call);
}

/* Reads the first rows into a batch, which is no larger than it need be if they are all. */
static icai_batch first_batch(const engine *e, int64_t capacity)
{
    int64_t room = e->rows->stored >= 0 ? e->rows->stored + 1
                                        : 1 + LARGE_BATCH_BYTES / icai_row_bytes(e->rows);
    for (icai_mark mark = icai_here(e->call);; room *= 4) {
        icai_batch batch = icai_new_batch(e->call, e->rows, icai_min(room, capacity));
        icai_require(e->call, icai_fill_batch(e->call, e->rows, 0, &batch));
        if (batch.table.x.rows < batch.capacity || batch.capacity == capacity)
            return batch;
        icai_rewind(e->call, mark);
    }
}

/* The caller reads the next batch while the others work on this one. Returns the number of rows. */
static int64_t stream(engine *e)
{
    int64_t chunk_bytes = icai_row_bytes(e->rows) * e->chunk_rows;
    int64_t chunks = icai_min(icai_max(2 * e->workers, BATCH_BYTES / chunk_bytes),
                              icai_max(1, LARGE_BATCH_BYTES / chunk_bytes));
    chunks = icai_max(chunks, icai_divide_up(e->pass->history, e->chunk_rows));
    int64_t capacity = e->pass->first_tile ? ICAI_TILE : chunks * e->chunk_rows;
    int64_t held = e->pass->history > 0 ? 3 : 2;
    icai_batch *batches = ICAI_NEW(e->call, icai_batch, held);
    batches[0] = first_batch(e, capacity);
    for (int64_t i = 1; i < held && batches->table.x.rows == capacity && !e->pass->first_tile; i++)
        batches[i] = icai_new_batch(e->call, e->rows, capacity);
    for (int64_t turn = 0;; turn++) {
        icai_batch *now = &batches[turn % held], *next = &batches[(turn + 1) % held];
        e->earlier = &batches[(turn + held - 1) % held];
        int64_t end = now->first + now->table.x.rows;
        bool last = now->table.x.rows < capacity || e->pass->first_tile ||
                    (e->pass->enough > 0 && end >= e->pass->enough);
        begin_rows(e, &now->table, now->first, now->table.x.rows);
        ica_status status = last ? ICA_OK : icai_fill_batch(e->call, e->rows, end, next);
        finish(e);
        icai_require(e->call, status);
        if (last)
            return end;
    }
}

static int64_t workers_for(const engine *e, int64_t count)
{
    enum { WORK_TO_LOAD = 24 };
    double work =
        (double)count * (double)(e->pass->work + WORK_TO_LOAD * (icai_width(e->rows) + 1));
    return icai_workers_for(e->call, work, icai_divide_up(count, e->chunk_rows) * chunks_across(e));
}

static void allocate_workspaces(engine *e)
{
    icai_call *call = e->call;
    int64_t panel = e->by_panels || e->rows->chosen ? icai_loader_room(e->rows) : 0;
    int64_t whole = e->by_panels ? 0 : icai_width(e->rows);
    int64_t loaded = e->pass->copy ? 0 : 1 + whole + panel;
    e->workspaces = ICAI_NEW(call, workspace, e->workers);
    for (workspace *own = e->workspaces; own < e->workspaces + e->workers; own++) {
        int64_t columns = loaded + e->pass->scratch;
        double *room = (columns > MOST_KEPT_COLUMNS ? icai_bulk : icai_raw_scratch)(
            call, columns * ICAI_TILE, sizeof *room);
        if (e->pass->history > 0)
            memset(ICAI_COLUMN(room, loaded), 0,
                   (size_t)e->pass->scratch * ICAI_TILE * sizeof *room);
        own->failed_at = INT64_MAX;
        own->tile =
            (icai_tile){.kernels = icai_kernels_for(call->ctx, ICA_FLOAT64),
                        .weights = room,
                        .values = loaded ? ICAI_COLUMN(room, 1 + (whole ? panel : 0)) : nullptr,
                        .scratch = ICAI_COLUMN(room, loaded),
                        .ahead = &own->ahead,
                        .loader = e->by_panels ? &own->loader : nullptr};
        own->loader.rows = e->rows;
        own->loader.room = loaded && panel ? ICAI_COLUMN(room, 1) : nullptr;
    }
    e->slot_count = e->workers > 1 ? 2 * e->workers : 1;
    e->slots = ICAI_NEW(call, slot, e->slot_count);
    for (int64_t i = 0; i < e->slot_count; i++)
        e->slots[i].values = new_results(call, e->pass, e->chunk_cols);
}

double *icai_run_pass(icai_call *call, icai_rows *rows, const icai_pass *pass)
{
    /* Until a reader has been through once, expect much from it. */
    int64_t count = rows->count < 0 ? INT32_MAX : rows->count;
    if (pass->first_tile)
        count = icai_min(count, ICAI_TILE);
    if (pass->enough > 0)
        count = icai_min(count, icai_round_up(pass->enough, ICAI_TILE));
    if (pass->batches > 0)
        count /= pass->batches;
    engine e = {.call = call,
                .skipped = pass->batch * count,
                .rows = rows,
                .pass = pass,
                .by_panels = pass->access != ICAI_WHOLE && !pass->copy && !rows->chosen &&
                             icai_width(rows) > MOST_COLUMNS_AT_ONCE,
                .chunk_cols = icai_columns_each_visit(rows, pass),
                .totals = new_results(call, pass, icai_width(rows)),
                .adding = ATOMIC_FLAG_INIT};
    clear(pass, icai_width(rows), e.totals);
    e.chunk_rows = chunk_rows_of(&e);
    e.workers = workers_for(&e, count);
    icai_mark mark = icai_here(call);
    allocate_workspaces(&e);
    if (!rows->read || pass->copy) {
        begin_rows(&e, &rows->table, 0, count);
        finish(&e);
    } else if (pass->first_tile || pass->enough > 0) {
        stream(&e);
    } else {
        rows->stored = rows->count = stream(&e);
    }
    icai_rewind(call, mark);
    icai_sum_over_ranks(call, e.totals, sums_for(pass, icai_width(rows)));
    icai_max_over_ranks(call, e.totals + pass->sums, pass->maxima);
    return e.totals;
}

#include "pass/pass.h"

#include "core/progress.h"
#include "core/ranks.h"
#include "core/view.h"
#include "pass/reader.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>

/* Operations that repay handing a thread a part of one pass. On two threads, a third or three
 * times this makes no measurable difference. */
constexpr double WORK_TO_SHARE = 3e5;

/* Of a batch from a reader: two of them fit in a shared cache. */
enum { BATCH_BYTES = 2 << 20 };

/* A workspace past this, 940 MB, is freed after its pass. Kept, it would be split by the next small
 * request, and each later pass would take another. */
constexpr int64_t MOST_KEPT_COLUMNS = 1 << 18;

typedef struct workspace {
    alignas(ICAI_ALIGNMENT) icai_tile tile;
    icai_lookahead ahead;
    int64_t reached;   /* the end of the last chunk */
    int64_t failed_at; /* the first row of the tile that failed, or INT64_MAX */
    icai_bad_cell bad; /* it has no name if the fault was in a result */
} workspace;

/* Holds one chunk's sums until its turn comes to be added. */
typedef struct slot {
    alignas(ICAI_ALIGNMENT) atomic_bool full;
    double *values;
} slot;

typedef struct engine {
    icai_call *call;
    const icai_rows *rows;
    const icai_pass *pass;
    int64_t chunk_rows;
    int64_t workers;
    workspace *workspaces;
    int64_t slot_count;
    slot *slots;
    double *totals;

    const icai_table *table; /* the rows now being summed, from `begin` up to `end` */
    int64_t begin, end;
    const icai_batch *earlier; /* a reader's rows before those, if the pass has a history */
    alignas(ICAI_ALIGNMENT) atomic_int_fast64_t next_chunk;
    atomic_int_fast64_t chunks_added;
    atomic_flag adding;
    atomic_bool failed;
} engine;

/* Long enough that adding a chunk's sums costs little, short enough to share out evenly. On two
 * threads, a third or three times the 512 or the 32 makes no measurable difference. */
static int64_t chunk_rows_of(const icai_rows *rows)
{
    /* A tile of so many columns is 7 MB, and a reader holds two chunks for each thread, twice. */
    if (icai_width(rows) >= 2048)
        return ICAI_TILE;
    int64_t tiles = icai_min(32, icai_max(4, 512 / icai_max(1, icai_width(rows))));
    if (rows->counted)
        tiles = icai_max(1, icai_min(tiles, rows->count / (INT64_C(24) * ICAI_TILE)));
    return tiles * ICAI_TILE;
}

static void clear(const icai_pass *pass, double *values)
{
    memset(values, 0, (size_t)pass->sums * sizeof *values);
    for (int64_t i = 0; i < pass->maxima; i++)
        values[pass->sums + i] = -INFINITY;
}

static double *new_results(icai_call *call, const icai_pass *pass)
{
    double *values = icai_raw_scratch(call, pass->sums + pass->maxima, sizeof *values);
    clear(pass, values);
    return values;
}

static void add_results(const icai_pass *pass, double *restrict totals, const double *restrict part)
{
    for (int64_t i = 0; i < pass->sums; i++)
        totals[i] += part[i];
    for (int64_t i = pass->sums; i < pass->sums + pass->maxima; i++)
        totals[i] = fmax(totals[i], part[i]);
}

/* Adds the chunks that are next in order, unless another thread is already doing so. */
static void add_finished_chunks(engine *e)
{
    if (atomic_flag_test_and_set(&e->adding))
        return;
    for (slot *next; (next = &e->slots[e->chunks_added % e->slot_count])->full; e->chunks_added++) {
        add_results(e->pass, e->totals, next->values);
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
    if (!start || first < e->begin || first >= e->end || e->pass->wants)
        return (icai_lookahead){};
    start += (first - e->begin) * row_bytes;
    return (icai_lookahead){start, start + icai_min(ICAI_TILE, e->end - first) * row_bytes};
}

static bool load(const engine *e, workspace *own)
{
    if (e->earlier && own->tile.first < e->begin)
        return icai_load_tile(e->rows, &e->earlier->table, e->earlier->first, &own->tile,
                              &own->bad);
    return e->pass->copy || icai_load_tile(e->rows, e->table, e->begin, &own->tile, &own->bad);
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
        int64_t skipped = first + ICAI_TILE < end ? 0 : (e->workers - 1) * e->chunk_rows;
        own->ahead = memory_of_tile(e, first + ICAI_TILE + skipped);
        bool loaded = load(e, own);
        if (loaded)
            own->bad.name = nullptr;
        if (!loaded || !e->pass->visit(e->pass->job, tile)) {
            own->failed_at = first;
            e->failed = true;
            return;
        }
    }
}

static void visit_chunk(engine *e, workspace *own, int64_t first, double *results)
{
    int64_t lead_in = first - icai_round_up(e->pass->history, ICAI_TILE);
    own->tile.sums = own->tile.maxima = nullptr;
    visit_tiles(e, own, icai_max(own->reached, lead_in), first);
    clear(e->pass, results);
    own->tile.sums = results;
    own->tile.maxima = results + e->pass->sums;
    own->reached = icai_min(first + e->chunk_rows, e->end);
    visit_tiles(e, own, first, own->reached);
}

/* Chunks are claimed in order and always finished, so the first bad cell is the one reported. */
static void work(void *shared, int64_t worker)
{
    engine *e = shared;
    while (worker < e->workers && !e->failed && !icai_is_cancelled(e->call->ctx)) {
        int64_t chunk = e->next_chunk++, first = e->begin + chunk * e->chunk_rows;
        if (first >= e->end)
            return;
        while (chunk >= e->chunks_added + e->slot_count) {
            sched_yield();
            add_finished_chunks(e);
        }
        slot *place = &e->slots[chunk % e->slot_count];
        visit_chunk(e, &e->workspaces[worker], first, place->values);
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
    e->end = begin + count;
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
    const icai_bad_cell *bad = &first->bad;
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

/* The caller reads the next batch while the others work on this one. Returns the number of rows. */
static int64_t stream(engine *e)
{
    int64_t chunks =
        icai_max(2 * e->workers, BATCH_BYTES / icai_row_bytes(e->rows) / e->chunk_rows);
    chunks = icai_max(chunks, icai_divide_up(e->pass->history, e->chunk_rows));
    int64_t capacity = e->pass->first_tile ? ICAI_TILE : chunks * e->chunk_rows;
    int64_t held = e->pass->history > 0 ? 3 : 2;
    icai_batch *batches = ICAI_NEW(e->call, icai_batch, held);
    for (int64_t i = 0; i < held; i++)
        batches[i] = icai_new_batch(e->call, e->rows, capacity);
    icai_require(e->call, icai_fill_batch(e->call, e->rows, 0, &batches[0]));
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

static int64_t workers_for(icai_call *call, const icai_pass *pass, int64_t width, int64_t count,
                           int64_t chunk_rows)
{
    enum { WORK_TO_LOAD = 24 };
    double work = (double)count * (double)(pass->work + WORK_TO_LOAD * (width + 1));
    call->work += work;
    /* A call is expected to last as long again as it has, and a few more passes. */
    double useful =
        fmin(work / WORK_TO_SHARE, 1 + (call->work + 3 * work) / ICAI_WORK_TO_START_A_THREAD);
    return icai_start_workers(
        call, icai_min(icai_divide_up(count, chunk_rows), (int64_t)fmin(useful, 1e6)));
}

static void allocate_workspaces(engine *e)
{
    icai_call *call = e->call;
    int64_t loaded = e->pass->copy ? 0 : icai_width(e->rows) + 1;
    e->workspaces = ICAI_NEW(call, workspace, e->workers);
    for (workspace *own = e->workspaces; own < e->workspaces + e->workers; own++) {
        int64_t columns = loaded + e->pass->scratch;
        double *room = (columns > MOST_KEPT_COLUMNS ? icai_bulk : icai_raw_scratch)(
            call, columns * ICAI_TILE, sizeof *room);
        if (e->pass->history > 0)
            memset(ICAI_COLUMN(room, loaded), 0,
                   (size_t)e->pass->scratch * ICAI_TILE * sizeof *room);
        own->failed_at = INT64_MAX;
        own->tile = (icai_tile){.kernels = icai_kernels_for(call->ctx, ICA_FLOAT64),
                                .weights = room,
                                .values = loaded ? ICAI_COLUMN(room, 1) : nullptr,
                                .scratch = ICAI_COLUMN(room, loaded),
                                .ahead = &own->ahead};
    }
    e->slot_count = e->workers > 1 ? 2 * e->workers : 1;
    e->slots = ICAI_NEW(call, slot, e->slot_count);
    for (int64_t i = 0; i < e->slot_count; i++)
        e->slots[i].values =
            icai_raw_scratch(call, e->pass->sums + e->pass->maxima, sizeof(double));
}

double *icai_run_pass(icai_call *call, icai_rows *rows, const icai_pass *pass)
{
    /* Until a reader has been through once, expect much from it. */
    int64_t count = rows->count < 0 ? INT32_MAX : rows->count;
    if (pass->first_tile)
        count = icai_min(count, ICAI_TILE);
    if (pass->enough > 0)
        count = icai_min(count, icai_round_up(pass->enough, ICAI_TILE));
    engine e = {.call = call,
                .rows = rows,
                .pass = pass,
                .chunk_rows = chunk_rows_of(rows),
                .totals = new_results(call, pass),
                .adding = ATOMIC_FLAG_INIT};
    e.workers = workers_for(call, pass, icai_width(rows), count, e.chunk_rows);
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
    icai_sum_over_ranks(call, e.totals, pass->sums);
    icai_max_over_ranks(call, e.totals + pass->sums, pass->maxima);
    return e.totals;
}

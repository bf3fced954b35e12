/* The rows that a pass visits: all of some data, or a sample of it. */
#ifndef ICAI_ROWS_H
#define ICAI_ROWS_H

#include "linalg/matrix.h"
#include "pass/data.h"
#include "pass/fence.h"
#include "pass/fold.h"

/* A sample takes one row, by hash, from each run of `step` rows. So it follows sorted data evenly,
 * no period can fool it, and it needs no list of its rows. */
typedef struct icai_sampling {
    const struct icai_sampling *parent; /* for a sample of a sample */
    uint64_t seed;
    int64_t step;

    /* Unless `places` is 0, it takes every row, as `step` samples one after another. Each has so
     * many places on this rank, which holds the parent's rows from `first` up to `end`. */
    int64_t places, first, end;
} icai_sampling;

/* Rows have global numbers, which run through the ranks in order. */
typedef struct icai_rows {
    icai_table table;
    const char *x_name;
    ica_read_fn read; /* NULL if the table holds the rows */
    void *user;
    int64_t table_columns_of_y; /* what the reader delivers, whether or not it is used */
    int64_t stored;             /* rows in this rank's table or reader; -1 until known */
    int64_t stored_first;       /* the global number of the first of those */
    const icai_sampling *sampling;
    uint64_t seed; /* of the next sample */
    bool counted;  /* whether the next three are known */
    int64_t first; /* the global number, within the sample if this is one, of this rank's first */
    int64_t count;
    int64_t total;
    double weight_factor; /* brings the weights near 1 */
    bool drop_missing;
    const icai_fence *fence; /* unless NULL, rows outside it get weight 0 */
    icai_fold fold;          /* only on counted rows */
    bool unscreened;         /* tiles may hold any value, and none is reported */
    const int64_t *chosen;   /* unless NULL, tiles hold only these columns */
    int64_t chosen_count;
} icai_rows;

static inline int64_t icai_width(const icai_rows *rows)
{
    return rows->chosen ? rows->chosen_count : rows->table.x.cols + rows->table.y.cols;
}

icai_rows icai_rows_of_table(icai_table table, const char *x_name);

/* As a fit sees them: `missing` applies. */
icai_rows icai_rows_of_data(icai_call *call, const ica_data *data, bool with_criteria);

/* Learns the global numbers. A reader must have been through a whole pass. */
void icai_count_rows(icai_call *call, icai_rows *rows);

/* Where in the table this rank's row `row` is. */
int64_t icai_stored_row(const icai_rows *rows, int64_t row);

/* One in `step` of counted rows. A sample of a reader must be held before a pass visits it. */
icai_rows icai_sample(icai_call *call, const icai_rows *rows, int64_t step);

/* Deals counted rows that need no reader into batches. Each is a sample, the same however the ranks
 * share the rows, and is filled up to whole tiles with vacant rows, which get weight 0. */
icai_rows icai_deal(icai_call *call, const icai_rows *rows, int64_t batches);

static inline bool icai_is_dealt(const icai_rows *rows)
{
    return rows->sampling && rows->sampling->places > 0;
}

bool icai_is_vacant(const icai_rows *dealt, int64_t row);

/* How many of a sample's rows come before global row `row` of the data. */
int64_t icai_sampled_before(const icai_sampling *sampling, int64_t row);

#endif

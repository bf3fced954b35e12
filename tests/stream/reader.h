/* A reader of rows that are really in memory, which can misbehave on request. */
#ifndef READER_H
#define READER_H

#include <pthread.h>

#include "support.h"

typedef enum mishap {
    NO_MISHAP,
    FAILS,
    ENDS_EARLY,
    ENDS_LATE,
    CLAIMS_TOO_MANY,
    CLAIMS_NEGATIVE
} mishap;

typedef struct reader {
    matrix x, y, weights; /* doubles; y and weights may be NONE */
    int64_t rows;         /* to deliver, going round x as often as needed */
    ica_type type;
    int64_t most; /* rows in a block; 0 for all that fit, negative for 1 to -most in turn */
    mishap mishap;
    int64_t unlucky_pass; /* from 1 */

    int64_t passes, calls, next_row;
    int late;
    int64_t broken_promises; /* the library's, in <ica/data.h> */
    pthread_t thread;
} reader;

/* A well-behaved reader of all the rows as doubles. The fixture owns it. */
reader *new_reader(matrix x, matrix y, matrix weights);

/* Runs a recipe on a reader, with any context. The caller frees `*out`. */
ica_status fit_reader(ica_ctx *ctx, const recipe *plan, reader *source, ica_model **out);

/* The same with the fixture's, where it must succeed. */
const ica_model *follow_reader(const recipe *plan, reader *source);

#endif

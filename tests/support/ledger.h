/* An allocator that counts, and fails on request; and contexts apart from the fixture's. */
#ifndef LEDGER_H
#define LEDGER_H

#include <ica/ica.h>
#include <pthread.h>

typedef struct ledger {
    int64_t requests;
    int64_t refused_request; /* the number of the one request that fails, from 1; or 0 */
    int64_t blocks;          /* not yet released */
    size_t bytes;            /* not yet released */
    size_t peak_bytes;
    int64_t calls_from_other_threads;
    pthread_t thread;
} ledger;

/* A context with the fixture's present options. The caller frees it. */
ica_ctx *twin_context(void);

/* The same on the ledger's memory, which is full of NaN and no better aligned than malloc's.
 * NULL if the ledger refuses it. */
ica_ctx *counted_context(ledger *book);

/* A hash of every bit of a model, or 0 after a failure. Safe on any thread. */
uint64_t fingerprint(ica_ctx *ctx, const ica_model *model);

#endif

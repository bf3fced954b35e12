/* Rows to write, which are computed a block at a time and so are never all held. */
#ifndef CLI_WRITING_RESULTS_H
#define CLI_WRITING_RESULTS_H

#include "data/dataset.h"

typedef struct cli_results {
    GPtrArray *names; /* one for each column */
    int64_t rows;

    /* Fills `block->rows` rows from number `first` on, with NaN in those that have no result. */
    bool (*compute)(void *user, int64_t first, cli_dataset *block, GError **error);
    void *user;
} cli_results;

typedef bool (*block_consumer)(void *user, cli_dataset *block, GError **error);

[[nodiscard]] bool results_for_each_block(const cli_results *results, block_consumer consume,
                                          void *user, GError **error);

#endif

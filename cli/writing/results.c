#include "writing/results.h"

/* Half a megabyte, which stays in a core's cache between computing and writing. */
constexpr int64_t BLOCK_VALUES = 1 << 16;

bool results_for_each_block(const cli_results *results, block_consumer consume, void *user,
                            GError **error)
{
    g_auto(cli_dataset) block = {.width = results->names->len};
    int64_t capacity = MAX(BLOCK_VALUES / block.width, 1);
    if (!dataset_reserve(&block, capacity, error))
        return false;
    for (int64_t first = 0; first < results->rows; first += capacity) {
        block.rows = MIN(capacity, results->rows - first);
        if (!results->compute(results->user, first, &block, error) || !consume(user, &block, error))
            return false;
    }
    return true;
}

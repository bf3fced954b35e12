/** The context, its hooks and its options. Include <ica/ica.h>. */
#ifndef ICA_CONTEXT_H
#define ICA_CONTEXT_H

#include "ica/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A context with every option at its default, or NULL if memory ran out. @since 1.0 */
ICA_API ica_ctx *ica_ctx_new(void);

/** Returns `bytes` of memory aligned as malloc's is, or NULL. */
typedef void *(*ica_allocate_fn)(void *user, size_t bytes);

/** Takes back a block from the matching ica_allocate_fn; never given NULL. */
typedef void (*ica_release_fn)(void *user, void *block);

/**
 * A context that takes all its memory, and that of its data and models, from the caller.
 *
 * The hooks run on the thread that calls the library, and must stay usable until the last of those
 * handles is freed. Thread stacks and the BLAS's own buffers do not pass through them.
 *
 * @return NULL if a hook is NULL or memory ran out.
 * @since 1.0
 */
ICA_API ica_ctx *ica_ctx_new_with_allocator(ica_allocate_fn allocate, ica_release_fn release,
                                            void *user);

/** Frees a context, but not the data or models made with it. Accepts NULL. @since 1.0 */
ICA_API void ica_ctx_free(ica_ctx *ctx);

/**
 * Why the last call failed, such as "x[812, 3] is NaN"; empty if it succeeded. Never NULL.
 * The text lasts until the context's next call.
 * @since 1.0
 */
ICA_API const char *ica_ctx_message(const ica_ctx *ctx);

/** Where a call has got to. The library owns it, and later versions may append fields. */
typedef struct ica_progress {
    const char *stage; /**< The function at work, without its prefix: "fcv", "fastica", ... */
    double fraction;   /**< A rough share of the call that is done; never falls, at most 1. */
    int64_t cluster;   /**< The cluster that a rotation is working on; otherwise 0. */
    int64_t run;       /**< Counts the call's runs: each start, sample and cluster has one. */
    int64_t iteration; /**< Steps taken in this run. */
    double objective;  /**< What this run minimises. */
    double residual;   /**< What this run compares with its tolerance. */
} ica_progress;

/** Returns 0 to go on, or anything else to end the call with ICA_ERR_CANCELLED. */
typedef int (*ica_progress_fn)(void *user, const ica_progress *progress);

/**
 * Sets the progress callback; NULL removes it.
 *
 * It runs on the calling thread after every iteration, and is given the same figures again about
 * ten times a second inside a long pass. It must not call the library on this context, except for
 * ica_ctx_cancel().
 * @since 1.0
 */
ICA_API void ica_ctx_set_progress(ica_ctx *ctx, ica_progress_fn progress, void *user);

/**
 * Ends the running call with ICA_ERR_CANCELLED. Safe from any thread and from a signal handler.
 *
 * A request is never lost: if no call is there to take it, it ends the next one that reads rows.
 * @since 1.0
 */
ICA_API void ica_ctx_cancel(ica_ctx *ctx);

/**
 * Replaces each of `count` values by its sum over all the processes, the same bits on each.
 * `count` is the same on all, and at most 2^30. Returns 0 on success.
 */
typedef int (*ica_sum_fn)(void *user, double *values, int64_t count);

/**
 * Makes this context process `rank` of `size`; a size of 1 makes it work alone again.
 *
 * Every process must then call each function that takes a `const ica_data *` together, with the
 * same options, each on its own rows (of which it may have none). All get the same result or the
 * same error. Rows are numbered in the order of the ranks. All other functions stay local. For MPI,
 * see <ica/ica_mpi.h>.
 * @since 1.0
 */
ICA_API ica_status ica_ctx_set_ranks(ica_ctx *ctx, int64_t rank, int64_t size, ica_sum_fn sum,
                                     void *user);

/** What an option holds. */
typedef enum ica_option_type {
    ICA_OPTION_INT = 1,
    ICA_OPTION_REAL = 2,   /**< Finite. ica_set_int() sets it too. */
    ICA_OPTION_CHOICE = 3, /**< One of some words. */
    ICA_OPTION_SWITCH = 4, /**< "off" or "on"; also 0 or 1. */
    ICA_OPTION_MATRIX = 5
} ica_option_type;

/** An option's description. The library owns it, and later versions may append fields. */
typedef struct ica_option {
    const char *key;
    ica_option_type type;
    const char *default_text;   /**< "auto", a word or a number; "none" for a matrix. */
    const char *range;          /**< The values allowed, in words: "above 1, or auto". */
    const char *const *choices; /**< The words that ica_set_text() takes, ended by NULL. */
    const char *help;
} ica_option;

/** Describes option number `index`; NULL past the last. The order may change. @since 1.0 */
ICA_API const ica_option *ica_option_at(int64_t index);

/**
 * Sets an option, which stays on the context from one stage to the next.
 *
 * ica_set_text() takes one of the option's choices; it does not parse numbers. An option whose
 * default is "auto" is resolved by each stage and never written back.
 *
 * @return ICA_ERR_OPTION for an unknown key or a bad value; the option keeps its old value.
 * @since 1.0
 */
ICA_API ica_status ica_set_int(ica_ctx *ctx, const char *key, int64_t value);
ICA_API ica_status ica_set_real(ica_ctx *ctx, const char *key, double value);
ICA_API ica_status ica_set_text(ica_ctx *ctx, const char *key, const char *value);

/**
 * Copies a start: `initial_rotation` or `initial_memberships`. NULL clears it.
 * The next stage that can use it runs that one start and clears it, even if it fails.
 * @since 1.0
 */
ICA_API ica_status ica_set_matrix(ica_ctx *ctx, const char *key, const ica_matrix *value);

/**
 * Reads an option.
 *
 * ica_get_text() gives the option's word, "auto" included, or NULL while it holds a number. The
 * other two fail with ICA_ERR_OPTION while it holds a word; a switch that is off or on has both,
 * and so have `alpha` and `cluster_tol`, whose "auto" reads as its usual number.
 * @since 1.0
 */
ICA_API ica_status ica_get_int(ica_ctx *ctx, const char *key, int64_t *value);
ICA_API ica_status ica_get_real(ica_ctx *ctx, const char *key, double *value);
ICA_API ica_status ica_get_text(ica_ctx *ctx, const char *key, const char **value);

/** Restores one option's default, or that of every option if `key` is NULL. @since 1.0 */
ICA_API ica_status ica_reset(ica_ctx *ctx, const char *key);

#ifdef __cplusplus
}
#endif

#endif

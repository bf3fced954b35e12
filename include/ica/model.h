/** Inspecting, labelling, saving and loading models. Include <ica/ica.h>. */
#ifndef ICA_MODEL_H
#define ICA_MODEL_H

#include "ica/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Accepts NULL. @since 1.0 */
ICA_API void ica_model_free(ica_model *model);

/** A model's sizes; -1 if the model is NULL or has no such cluster. @since 1.0 */
ICA_API int64_t ica_model_variables(const ica_model *model);
ICA_API int64_t ica_model_criteria(const ica_model *model);
ICA_API int64_t ica_model_clusters(const ica_model *model);
ICA_API int64_t ica_model_components(const ica_model *model, int64_t cluster);

/**
 * The stages that made a model, named as their functions without the prefix: "local_rpca", then
 * "fastica". The rotation is "" if there was none; both are "" for NULL. The projection may be
 * "imported", and a model from a newer release may name stages that ica_stage_at() does not list.
 * @since 1.0
 */
ICA_API const char *ica_model_projection(const ica_model *model);
ICA_API const char *ica_model_rotation(const ica_model *model);

/**
 * What applying a model takes and gives; "" for NULL. Later versions may add kinds.
 *
 * "components": sources from x. "residual": sources from x and y. "regression": sources from x,
 * and linear predictions of y. "pursuit": the same, with predictions by polynomials.
 * @since 1.1
 */
ICA_API const char *ica_model_kind(const ica_model *model);

/** The version of the library that ran the model's last stage; "" for NULL. @since 1.1 */
ICA_API const char *ica_model_release(const ica_model *model);

/**
 * What an option held when a stage ran. The model owns it, and later versions may append fields.
 * @since 1.1
 */
typedef struct ica_setting {
    const char *stage;
    const char *key;
    const char *value; /**< A word or a number, as in C's locale; for a matrix "given" or "none". */
} ica_setting;

/**
 * Setting number `index` of those that made a model; NULL past the last.
 *
 * It has one for each option that its stages read, but for those that concern only the machine,
 * such as `threads`. Stages that release 1.0.0 ran have none.
 * @since 1.1
 */
ICA_API const ica_setting *ica_model_setting_at(const ica_model *model, int64_t index);

/**
 * Makes a model of a decomposition from elsewhere: sources = unmixing (x - center).
 *
 * The matrices are kept as they are, in order, sign and size. Its projection is "imported". A
 * rotation that takes it as its base starts from it, unless there are `restarts`.
 *
 * @param center    1 by variables, or NULL for zeros.
 * @param unmixing  components by variables, of full rank.
 * @param mixing    variables by components, such that unmixing times mixing is the identity to
 *                  within 0.001; or NULL for the pseudo-inverse.
 * @since 1.1
 */
ICA_API ica_status ica_model_from_matrices(ica_ctx *ctx, const ica_matrix *center,
                                           const ica_matrix *unmixing, const ica_matrix *mixing,
                                           ica_model **out);

/** Reasons not to trust a fit. Each is one bit, and later versions may add more. */
typedef enum ica_flag {
    ICA_FLAG_NOT_CONVERGED = 1,
    ICA_FLAG_FEWER_COMPONENTS = 2,
    ICA_FLAG_FEW_ROWS = 4,
    ICA_FLAG_GAUSSIAN = 8,
    ICA_FLAG_DOMINANT_ROW = 16,
    ICA_FLAG_DEGENERATE_CLUSTER = 32,
    ICA_FLAG_MERGED_CLUSTERS = 64,
    ICA_FLAG_ONE_CLUSTER_FITS = 128,
    ICA_FLAG_UNSUITED_NONLINEARITY = 256,
    ICA_FLAG_STARTS_DISAGREE = 512, /**< @since 1.1 */
    ICA_FLAG_OUTLIERS = 1024,       /**< @since 1.1 */
    ICA_FLAG_DELAYS = 2048,         /**< @since 1.1 */
    ICA_FLAG_NOTHING_RECURS = 4096, /**< @since 1.1 */
    ICA_FLAG_SAME_SPECTRA = 8192    /**< @since 1.1 */
} ica_flag;

/**
 * Every ica_flag raised in any cluster; the "flags" array has each cluster's own. A model from a
 * newer release may have bits for which ica_flag_name() and ica_flag_text() give NULL.
 * @since 1.0
 */
ICA_API uint32_t ica_model_flags(const ica_model *model);

/** One flag's name, such as "not_converged", or NULL if it is not a flag. @since 1.0 */
ICA_API const char *ica_flag_name(uint32_t flag);

/** A sentence that tells a user what one flag means, or NULL if it is not a flag. @since 1.0 */
ICA_API const char *ica_flag_text(uint32_t flag);

/** What a flag may be about, besides the clusters in whose "flags" array it is set. @since 1.1 */
typedef enum ica_subject {
    ICA_SUBJECT_ROWS = 0,      /**< Each row of the array is a stretch: its first row and length. */
    ICA_SUBJECT_COLUMNS = 1,   /**< The array has a 1 for each column concerned: x's, then y's. */
    ICA_SUBJECT_COMPONENTS = 2 /**< The array has a 1 for each component concerned. */
} ica_subject;

/**
 * The name of the array that says which rows, columns or components one flag concerns; NULL if the
 * flag is not about those. A model with the flag may still lack the array, as older ones do.
 * @since 1.1
 */
ICA_API const char *ica_flag_array(uint32_t flag, ica_subject subject);

/** A named array's description. The library owns it, and later versions may append fields. */
typedef struct ica_array {
    const char *name;
    int per_cluster;   /**< 0 if the whole model has one, which any valid cluster index gives. */
    const char *shape; /**< In words: "components x variables". */
    const char *help;
    int needed; /**< 0 if a model can be applied without it. @since 1.1 */
} ica_array;

/** Describes array number `index`; NULL past the last. The order may change. @since 1.0 */
ICA_API const ica_array *ica_array_at(int64_t index);

/**
 * Gives the shape of a named array, such as "unmixing": 0 by 0 if this model does not have it.
 * A model from a newer release may have arrays that ica_array_at() does not list.
 * @return ICA_ERR_ARGUMENT for an unknown name or cluster.
 * @since 1.0
 */
ICA_API ica_status ica_model_shape(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                   const char *name, int64_t *rows, int64_t *cols);

/**
 * Copies a named array into `out`, which must have its shape.
 * @return ICA_ERR_ARGUMENT if it has another, or this model does not have the array.
 * @since 1.0
 */
ICA_API ica_status ica_model_get(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                 const char *name, const ica_matrix *out);

/** As ica_model_get(), for an array of one value, such as "objective". @since 1.0 */
ICA_API ica_status ica_model_get_real(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                      const char *name, double *value);

/**
 * Makes a copy of a model that carries column names.
 * @param names  `count` UTF-8 strings: one for each variable, then one for each criterion.
 * @since 1.0
 */
ICA_API ica_status ica_model_with_names(ica_ctx *ctx, const ica_model *model,
                                        const char *const *names, int64_t count, ica_model **out);

/** A column's name, which lasts as long as the model; NULL if it has none. @since 1.0 */
ICA_API const char *ica_model_name(const ica_model *model, int64_t column);

/**
 * Makes a copy of a model that carries a front end's own bytes under `key`, in place of any that
 * were there. The library saves and loads them, and never interprets them.
 *
 * @param key  1 to 255 bytes; begin it with your product's name.
 * @return ICA_ERR_ARGUMENT past 256 keys.
 * @since 1.0
 */
ICA_API ica_status ica_model_with_metadata(ica_ctx *ctx, const ica_model *model, const char *key,
                                           const void *bytes, int64_t size, ica_model **out);

/**
 * The bytes stored under `key`, or NULL. They last as long as the model, and are followed by a zero
 * byte that `*size` does not count. `size` may be NULL.
 * @since 1.0
 */
ICA_API const void *ica_model_metadata(const ica_model *model, const char *key, int64_t *size);

/** Metadata key number `index`; NULL past the last. @since 1.0 */
ICA_API const char *ica_model_metadata_key(const ica_model *model, int64_t index);

/**
 * Saves a model. The file is replaced atomically: after a failure the old one is still there.
 * Every later release will open it, on any machine.
 * @since 1.0
 */
ICA_API ica_status ica_model_save(ica_ctx *ctx, const ica_model *model, const char *path);

/**
 * Writes the bytes of a model's file into `buffer`, and their number into `*size`.
 * With a NULL buffer it only gives the number.
 * @return ICA_ERR_ARGUMENT if they exceed `capacity`.
 * @since 1.0
 */
ICA_API ica_status ica_model_save_buffer(ica_ctx *ctx, const ica_model *model, void *buffer,
                                         int64_t capacity, int64_t *size);

/**
 * Loads a model, bit for bit as it was saved. The bytes need not be trusted: time and memory stay
 * in proportion to their real length, whatever they claim.
 * @return ICA_ERR_FORMAT if they are damaged, ICA_ERR_VERSION if they need a newer release.
 * @since 1.0
 */
ICA_API ica_status ica_model_load(ica_ctx *ctx, const char *path, ica_model **out);
ICA_API ica_status ica_model_load_buffer(ica_ctx *ctx, const void *buffer, int64_t size,
                                         ica_model **out);

#ifdef __cplusplus
}
#endif

#endif

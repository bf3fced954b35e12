/* What the command keeps in a model's metadata. A file can hold anything there, or nothing, so all
 * that is read back is checked against the model. */
#ifndef CLI_DATA_SCHEMA_H
#define CLI_DATA_SCHEMA_H

#include "data/column.h"

/* A report shows correlations to two decimals, so they are kept as hundredths. */
constexpr int NO_CORRELATION = INT8_MIN;

typedef struct cli_schema {
    GPtrArray *columns; /* variables, then criteria */
    bool named;         /* false if the columns' names were made up here */
    int64_t numbered;   /* input_numbered_columns() of the file that was fitted */
    int64_t starts;     /* of the rotation; 0 if not known */

    letter_case rule;    /* of the categories */
    char **na;           /* what --na gave the fit, or nullptr */
    const char *weights; /* the name of the fit's column of weights, or nullptr */

    /* For each cluster, each of its components and each expanded column; or nullptr. */
    const int8_t *correlations;
} cli_schema;

/* Replaces a model by one that carries the schema and its columns' names. */
[[nodiscard]] bool schema_store(ica_ctx *ctx, const cli_schema *schema, ica_model **model,
                                GError **error);

/* Makes do with the model's own names if it has no schema that fits it. Borrows from the model. */
cli_schema schema_load(const ica_model *model);

/* Adds the marks that --na gave now to the schema's. Gives them all, or nullptr for none. */
const char *const *schema_add_na(cli_schema *schema, const char *const *marks);

void schema_clear(cli_schema *schema);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_schema, schema_clear)

/* The components of all clusters together. */
int64_t count_components(const ica_model *model);

/* "IC3", or "PC3" if the model was not rotated. The result is the caller's. */
char *component_name(const ica_model *model, int64_t component);

#endif

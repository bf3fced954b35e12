/* Decides which of a file's columns to read, and as what. */
#ifndef CLI_READING_SELECTION_H
#define CLI_READING_SELECTION_H

#include "data/schema.h"
#include "reading/names.h"

/* The columns for a new model, or nullptr. */
GPtrArray *select_for_fit(const cli_input *input, const cli_selection *selection, GError **error);

/* Finds the positions of a model's columns. Criteria that the file lacks are taken off the list,
 * unless `need_criteria`. */
[[nodiscard]] bool select_for_model(const cli_input *input, const cli_selection *selection,
                                    cli_schema *schema, bool need_criteria, GError **error);

/* As select_for_model(), and adds the column of weights: that of --weights, or else the model's.
 * Other flags that choose columns must agree with the model. */
[[nodiscard]] bool select_for_refit(const cli_input *input, const cli_selection *selection,
                                    cli_schema *schema, bool need_criteria, GError **error);

#endif

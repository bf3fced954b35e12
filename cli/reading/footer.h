/* What stands below a table: remarks, which are skipped, and summaries, which stop the run. */
#ifndef CLI_READING_FOOTER_H
#define CLI_READING_FOOTER_H

#include "reading/dialect.h"
#include "reading/profile.h"

/* Cuts so many lines off the end of the text, or for FOOTER_UNKNOWN its remarks. Returns how many
 * it cut, blank ones aside. */
int64_t footer_cut(const cli_profile *profile, int64_t lines, cli_lines *text);

/* Doubts a body that ends in rows labelled as totals or means, or begins with its totals. */
[[nodiscard]] bool footer_check_summaries(const cli_sample *sample, cli_lines body,
                                          int64_t footer_lines, bool as_is, GError **error);

#endif

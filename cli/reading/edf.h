/* EDF and BDF recordings, through EDFlib. A signal is a column, in its physical unit. */
#ifndef CLI_READING_EDF_H
#define CLI_READING_EDF_H

#include "data/dataset.h"
#include "reading/heading.h"

typedef struct edf_file edf_file;

/* Appends a heading for each signal. Gives nullptr on an error. */
edf_file *edf_open(const char *path, bool as_is, GArray *headings, GError **error);
void edf_close(edf_file *file);

/* The columns must have one sample rate. */
[[nodiscard]] bool edf_read(const edf_file *file, const GPtrArray *columns, cli_dataset *data,
                            GError **error);

#endif

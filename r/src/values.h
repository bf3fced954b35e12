/* R's values as the library's, and back. R chooses the compiler and its standard, so this folder
 * keeps to C99, as the library's headers do. */
#ifndef ICALIB_VALUES_H
#define ICALIB_VALUES_H

#define R_NO_REMAP
#include <Rinternals.h>
#include <ica/ica.h>

/* A list's element of this name, or R's NULL. */
SEXP field(SEXP list, const char *name);

/* Views a double matrix where it lies; a vector is one column. */
ica_matrix view_of(SEXP matrix);

/* Fills `view` from a list's element and returns it, or returns NULL if there is none. */
const ica_matrix *view_field(SEXP list, const char *name, ica_matrix *view);

/* Element `index` of a character vector, in UTF-8. It lasts until the return to R. */
const char *text_at(SEXP texts, R_xlen_t index);

/* One string; NULL becomes NA. */
SEXP r_text(const char *text);

/* The strings before the first NULL. */
SEXP r_texts(const char *const *texts);

SEXP r_matrix(int64_t rows, int64_t cols);

/* A list that grows, and protects its values from list_begin() to list_end(). */
typedef struct r_list {
    SEXP head, tail;
} r_list;

r_list list_begin(void);

/* `name` may be NULL. */
void list_add(r_list *list, const char *name, SEXP value);

/* Gives an ordinary list. Lists end in the reverse of the order in which they began. */
SEXP list_end(const r_list *list);

#endif

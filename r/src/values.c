#define _DEFAULT_SOURCE /* for madvise */
#include "values.h"

#include <string.h>
#include <sys/mman.h>

SEXP field(SEXP list, const char *name)
{
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return R_NilValue;
}

/* REAL() would copy a matrix that shares its values with another. */
ica_matrix view_of(SEXP matrix)
{
    return ica_cols_f64(REAL_RO(matrix), Rf_nrows(matrix), Rf_ncols(matrix));
}

const ica_matrix *view_field(SEXP list, const char *name, ica_matrix *view)
{
    SEXP matrix = field(list, name);
    if (Rf_isNull(matrix))
        return NULL;
    *view = view_of(matrix);
    return view;
}

const char *text_at(SEXP texts, R_xlen_t index)
{
    return Rf_translateCharUTF8(STRING_ELT(texts, index));
}

SEXP r_text(const char *text)
{
    return Rf_ScalarString(text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING);
}

SEXP r_texts(const char *const *texts)
{
    R_xlen_t count = 0;
    while (texts && texts[count])
        count++;
    SEXP result = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++)
        SET_STRING_ELT(result, i, Rf_mkCharCE(texts[i], CE_UTF8));
    UNPROTECT(1);
    return result;
}

/* Faulting in small pages costs more than the pass that fills them. */
static void ask_for_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)block % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise((char *)block + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

SEXP r_matrix(int64_t rows, int64_t cols)
{
    if (rows > INT_MAX || cols > INT_MAX)
        Rf_error("the result has more rows or columns than an R matrix can have");
    SEXP matrix = Rf_allocMatrix(REALSXP, (int)rows, (int)cols);
    ask_for_huge_pages(REAL(matrix), (size_t)XLENGTH(matrix) * sizeof(double));
    return matrix;
}

r_list list_begin(void)
{
    SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    return (r_list){head, head};
}

void list_add(r_list *list, const char *name, SEXP value)
{
    list->tail = SETCDR(list->tail, Rf_cons(value, R_NilValue));
    if (name)
        SET_TAG(list->tail, Rf_install(name));
}

SEXP list_end(const r_list *list)
{
    SEXP result = Rf_PairToVectorList(CDR(list->head));
    UNPROTECT(1);
    return result;
}

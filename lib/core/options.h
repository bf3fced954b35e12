/* The values of the options, as the stages read them. */
#ifndef ICAI_OPTIONS_H
#define ICAI_OPTIONS_H

#include "core/memory.h"

#include <string.h>

typedef struct icai_setting {
    const char *word; /* a choice, "auto", "off" or "on"; NULL while it holds a plain number */
    bool automatic;
    int64_t integer; /* for a word, its place among the choices */
    double real;
    ica_matrix matrix; /* doubles, row after row, owned by the context; `data` is NULL if unset */
} icai_setting;

typedef struct icai_options {
#define OPTION(key, ...) icai_setting key;
#define INT OPTION
#define REAL OPTION
#define CHOICE OPTION
#define SWITCH OPTION
#define MATRIX OPTION
#include "core/options.def"
#undef OPTION
} icai_options;

static inline int64_t icai_int_or(const icai_setting *setting, int64_t automatic)
{
    return setting->automatic ? automatic : setting->integer;
}

static inline double icai_real_or(const icai_setting *setting, double automatic)
{
    return setting->automatic ? automatic : setting->real;
}

static inline bool icai_is(const icai_setting *setting, const char *word)
{
    return strcmp(setting->word, word) == 0;
}

/* Frees a matrix option, leaving the context's message as it is. */
void icai_clear_matrix(ica_ctx *ctx, icai_setting *setting);

#endif

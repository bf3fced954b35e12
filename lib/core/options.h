/* The table of options, and their values as the stages read them. */
#ifndef ICAI_OPTIONS_H
#define ICAI_OPTIONS_H

#include "core/memory.h"

#include <string.h>

typedef struct icai_setting {
    const char *word; /* a choice, "auto", "off" or "on"; NULL while it holds a plain number */
    bool automatic;   /* "auto", or any word in place of a number: the stage works the value out */
    int64_t integer;  /* for a word, its place among the choices */
    double real;

    ica_matrix matrix; /* doubles, row after row, owned by the context; `data` is NULL if unset */
} icai_setting;

typedef struct icai_options {
#define OPTION(key, ...) icai_setting key;
#define INT OPTION
#define REAL OPTION
#define USUALLY OPTION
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
    return setting->word && strcmp(setting->word, word) == 0;
}

/* The option components also takes a fraction, from which the stage works the number out. */
static inline bool icai_is_share(const icai_setting *setting)
{
    return setting->automatic && !setting->word;
}

typedef struct icai_option {
    ica_option about;
    size_t offset;
    double initial;
    double least;
    double most;
    double usual; /* the number that "auto" mostly stands for, or 0 */
} icai_option;

/* NULL if there is none. */
const icai_option *icai_option_named(const char *key);

icai_setting *icai_setting_of(const icai_options *options, const icai_option *option);

/* The setting's word is NULL if the option has no such choice. */
icai_setting icai_word_setting(const icai_option *option, const char *word);
icai_setting icai_number_setting(const icai_option *option, int64_t integer, double real);

/* `allocator` is the one that holds the copies of matrices. */
void icai_reset_option(icai_options *options, const icai_option *option,
                       const icai_allocator *allocator);
void icai_reset_options(icai_options *options, const icai_allocator *allocator);

/* Such an option may differ between ranks, and a model does not record it. */
bool icai_concerns_machine(const icai_option *option);

#endif

#include "core/options.h"

#include "core/numbers.h"

#include <float.h>

#define AUTO (-1)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, nullptr})
#define LIST_2(a, b) a " or " b
#define LIST_3(a, ...) a ", " LIST_2(__VA_ARGS__)
#define LIST_4(a, ...) a ", " LIST_3(__VA_ARGS__)
#define FIFTH(a, b, c, d, e, ...) e
#define LIST(...) FIFTH(__VA_ARGS__, LIST_4, LIST_3, LIST_2, )(__VA_ARGS__)
#define IF_AUTO(initial, then, otherwise) ((int)(initial) == AUTO ? (then) : (otherwise))

static const char *const no_words[] = {nullptr};

#define NUMBER(type, key, initial, least, highest, range, help, ...)                               \
    {{#key, type, IF_AUTO(initial, "auto", #initial), IF_AUTO(initial, range ", or auto", range),  \
      IF_AUTO(initial, WORDS("auto" __VA_OPT__(, ) __VA_ARGS__), no_words), help},                 \
     offsetof(icai_options, key),                                                                  \
     initial,                                                                                      \
     (double)(least),                                                                              \
     .most = (double)(highest)},
#define INT(key, initial, ...) NUMBER(ICA_OPTION_INT, key, initial, __VA_ARGS__)
#define REAL(key, initial, ...) NUMBER(ICA_OPTION_REAL, key, initial, __VA_ARGS__)
#define USUALLY(key, value, least, most, range, help)                                              \
    {{#key, ICA_OPTION_REAL, "auto", range ", or auto", WORDS("auto"), help},                      \
     offsetof(icai_options, key),                                                                  \
     AUTO,                                                                                         \
     least,                                                                                        \
     most,                                                                                         \
     value},
#define CHOICE(key, help, initial, ...)                                                            \
    {{#key, ICA_OPTION_CHOICE, initial, LIST(initial, __VA_ARGS__), WORDS(initial, __VA_ARGS__),   \
      help},                                                                                       \
     .offset = offsetof(icai_options, key)},
#define SWITCH(key, initial, help)                                                                 \
    {{#key, ICA_OPTION_SWITCH, IF_AUTO(initial, "auto", (initial) == 1 ? "on" : "off"),            \
      IF_AUTO(initial, "off, on or auto", "off or on"),                                            \
      IF_AUTO(initial, WORDS("off", "on", "auto"), WORDS("off", "on")), help},                     \
     offsetof(icai_options, key),                                                                  \
     .most = 1},
#define MATRIX(key, help)                                                                          \
    {{#key, ICA_OPTION_MATRIX, "none", "a matrix", no_words, help},                                \
     .offset = offsetof(icai_options, key)},

static const icai_option table[] = {
#include "core/options.def"
};

const ica_option *ica_option_at(int64_t index)
{
    return index >= 0 && index < ICAI_LENGTH(table) ? &table[index].about : nullptr;
}

const icai_option *icai_option_named(const char *key)
{
    for (const icai_option *option = table; option < table + ICAI_LENGTH(table); option++)
        if (strcmp(option->about.key, key) == 0)
            return option;
    return nullptr;
}

icai_setting *icai_setting_of(const icai_options *options, const icai_option *option)
{
    return (icai_setting *)((const char *)options + option->offset);
}

icai_setting icai_word_setting(const icai_option *option, const char *word)
{
    const char *const *choices = option->about.choices;
    int place = 0;
    while (choices[place] && strcmp(choices[place], word) != 0)
        place++;
    bool numeric = option->about.type == ICA_OPTION_INT || option->about.type == ICA_OPTION_REAL;
    return (icai_setting){choices[place], numeric || strcmp(word, "auto") == 0, place,
                          .real = numeric ? option->usual : place};
}

icai_setting icai_number_setting(const icai_option *option, int64_t integer, double real)
{
    if (option->about.type == ICA_OPTION_SWITCH)
        return icai_word_setting(option, integer ? "on" : "off");
    return (icai_setting){.integer = integer, .real = real};
}

void icai_reset_option(icai_options *options, const icai_option *option,
                       const icai_allocator *allocator)
{
    icai_setting *setting = icai_setting_of(options, option);
    icai_release(allocator, (void *)setting->matrix.data);
    ica_option_type type = option->about.type;
    if ((type == ICA_OPTION_INT || type == ICA_OPTION_REAL) && option->initial != AUTO)
        *setting = icai_number_setting(option, (int64_t)option->initial, option->initial);
    else
        *setting = icai_word_setting(option, option->about.default_text);
}

void icai_reset_options(icai_options *options, const icai_allocator *allocator)
{
    for (int64_t i = 0; i < ICAI_LENGTH(table); i++)
        icai_reset_option(options, &table[i], allocator);
}

bool icai_concerns_machine(const icai_option *option)
{
    return option->offset == offsetof(icai_options, threads) ||
           option->offset == offsetof(icai_options, memory_limit) ||
           option->offset == offsetof(icai_options, instruction_set);
}

#include "base/text.h"
#include "verbs/verbs.h"

#include <stdio.h>
#include <string.h>

constexpr int HELP_INDENT = 6;

static void print_entry(const char *name, const char *value, const char *help)
{
    printf("  --%s%s%s\n%*s", name, value ? " " : "", value ? value : "", HELP_INDENT, "");
    text_print_wrapped(help, HELP_INDENT);
}

static char *describe_value(const ica_option *option)
{
    if (option->type == ICA_OPTION_MATRIX)
        return g_strdup("TABLE");
    if (option->type == ICA_OPTION_INT || option->type == ICA_OPTION_REAL)
        return g_strdup_printf("NUMBER (%s)", option->range);
    g_autofree char *words = g_strjoinv("|", (char **)option->choices);
    return g_strdup_printf(option->type == ICA_OPTION_SWITCH ? "[%s]" : "%s", words);
}

static void print_option(const ica_option *option)
{
    /* The one default that the command does not leave to the library. */
    const char *default_text = strcmp(option->key, "restarts") == 0
                                   ? "up to 8, as the data's size allows"
                                   : option->default_text;
    g_autofree char *name = hyphenated(option->key);
    g_autofree char *value = describe_value(option);
    g_autofree char *help = g_strdup_printf("%s Default: %s.", option->help, default_text);
    print_entry(name, value, help);
}

void print_flags(cli_verb verb)
{
    printf("\nFlags:\n");
    for (int id = 0; id < FLAGS; id++)
        if (own_flags[id].verbs & verb) {
            g_autofree char *value = flag_value(id);
            print_entry(own_flags[id].name, value, own_flags[id].help);
        }
    if (verb == VERB_SHOW)
        return;
    printf("\nCOLUMNS are names, numbers from 1 or ranges, separated by commas: date,3,7-9.\n"
           "\nOptions of the library:\n");
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++)
        if (verb_takes_option(verb, option))
            print_option(option);
}

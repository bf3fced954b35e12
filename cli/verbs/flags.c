#include "verbs/flags.h"

#include "base/text.h"

#include <string.h>

constexpr int HELP_INDENT = 6;
constexpr int READERS = VERB_FIT | VERB_APPLY;

typedef struct cli_flag {
    const char *name;
    const char *value; /* what it takes, or nullptr */
    unsigned verbs;
    const char *help;
} cli_flag;

static const cli_flag own_flags[FLAGS] = {
    [CHOSEN_COLUMNS] = {"columns", "COLUMNS", VERB_FIT,
                        "The variables. Default: every column that no other flag takes."},
    [CHOSEN_CRITERIA] = {"criteria", "COLUMNS", VERB_FIT,
                         "External criteria, which the components should relate to."},
    [CHOSEN_WEIGHTS] =
        {"weights", "COLUMN", VERB_FIT,
         "How much each row counts. Add --frequency-weights if they are counts of equal rows."},
    [CHOSEN_IGNORE] = {"ignore", "COLUMNS", READERS, "Columns to leave out."},
    [CHOSEN_CATEGORICAL] = {"categorical", "COLUMNS", VERB_FIT,
                            "Columns whose numbers are categories. Words need no flag."},
    [FLAG_OUTPUT] = {"output", "FILE", READERS,
                     "The file to write; a failed run leaves it as it was."},
    [FLAG_PROJECTION] = {"projection", "STAGE", VERB_FIT,
                         "The first stage. Default: whiten; rpca with --criteria; fcv with "
                         "--clusters; local-rpca with both."},
    [FLAG_ROTATION] = {"rotation", "STAGE", VERB_FIT, "The second stage. Default: fastica."},
    [FLAG_LIKE] =
        {"like", "MODEL", VERB_FIT,
         "Fit as this model was fitted, starting from it, so that clusters and components "
         "keep their places and signs."},
    [FLAG_DRY_RUN] = {"dry-run", nullptr, VERB_FIT,
                      "Read the file, list its columns as they were understood, and stop."},
    [FLAG_MEMBERSHIPS] = {"memberships", nullptr, VERB_APPLY,
                          "Write each row's membership in each cluster."},
    [FLAG_LOG_LIKELIHOOD] = {"log-likelihood", nullptr, VERB_APPLY,
                             "Write each row's log-likelihood under a model from AMICA."},
    [FLAG_INFORMATION] =
        {"information-reduction", nullptr, VERB_APPLY,
         "Write the mutual information that each cluster's unmixing removes, in nats a row."},
    [FLAG_PREDICT] = {"predict", nullptr, VERB_APPLY, "Write the criteria, as predicted."},
    [FLAG_REMOVE] = {"remove", "COMPONENTS", VERB_APPLY,
                     "Write the variables without these components: 1,3 for IC1 and IC3."},
    [FLAG_CLUSTER] = {"cluster", "NUMBER", VERB_APPLY | VERB_SHOW,
                      "Use this cluster alone, counted from 1."},
    [FLAG_OPTIONS] = {"options", nullptr, VERB_SHOW,
                      "List every option that the model's stages read."},
    [FLAG_ARRAY] = {"array", "NAME", VERB_SHOW, "Write one of the model's arrays as CSV."},
    [FLAG_SEPARATOR] = {"separator", "CHARACTER|tab|space", READERS,
                        "What parts the cells. Default: found from the table."},
    [FLAG_DECIMAL] = {"decimal", "point|comma", READERS,
                      "The decimal mark. Default: found from the table."},
    [FLAG_HEADER] = {"header", "LINE", READERS,
                     "The line that names the columns, or 0 if none does. Default: found from the "
                     "table."},
    [FLAG_ENCODING] =
        {"encoding", "NAME", READERS,
         "Such as windows-1252 or UTF-16. Default: UTF-8, or UTF-16 if it is so marked."},
    [FLAG_FOOTER] = {"footer", "LINES", READERS,
                     "How many lines at the end are not rows, blank ones aside. Default: found "
                     "from the table."},
    [FLAG_NA] = {"na", "TEXT", READERS,
                 "Another mark for a missing value, such as -999. It may be repeated, and the "
                 "model remembers it."},
    [FLAG_LETTER_CASE] =
        {"letter-case", "ignore|keep", VERB_FIT,
         "Whether Yes and YES are one category. Default: they are, but AA, Aa and aa are not."},
    [FLAG_AS_IS] = {"as-is", nullptr, READERS,
                    "Take as data what looks like totals, dates, counters, codes for missing "
                    "values or a recording cut short."},
    [FLAG_HELP] = {"help", nullptr, READERS | VERB_SHOW, "Show this page."},
};

bool verb_takes_option(cli_verb verb, const ica_option *option)
{
    static const char *const for_apply[] = {"missing", "threads", "instruction_set", nullptr};
    return verb == VERB_FIT || (verb == VERB_APPLY && g_strv_contains(for_apply, option->key));
}

/* nullptr for a flag that takes none. The result is the caller's. */
static char *flag_value(flag_id id)
{
    if (id != FLAG_ROTATION)
        return id == FLAG_PROJECTION ? stage_names(ICA_STAGE_PROJECTION)
                                     : g_strdup(own_flags[id].value);
    g_autofree char *names = stage_names(ICA_STAGE_ROTATION);
    return g_strconcat(names, "|none", nullptr);
}

bool refuse_flag_value(flag_id id, const char *text, GError **error)
{
    g_autofree char *value = flag_value(id);
    return FAIL(error, EXIT_USAGE, "--%s takes %s, not \"%s\"", own_flags[id].name, value, text);
}

bool read_index(const char *flag, const char *text, int64_t count, int64_t *index, GError **error)
{
    gint64 number;
    if (!g_ascii_string_to_signed(text, 10, 1, MAX(count, 1), &number, nullptr) || count == 0)
        return FAIL(error, EXIT_USAGE,
                    "%s takes numbers from 1 to %" G_GINT64_FORMAT " with this model, not \"%s\"",
                    flag, count, text);
    *index = number - 1;
    return true;
}

static char *option_value(const ica_option *option)
{
    if (option->type == ICA_OPTION_MATRIX)
        return g_strdup("TABLE");
    g_autofree char *words = g_strjoinv("|", (char **)option->choices);
    if (option->type == ICA_OPTION_INT || option->type == ICA_OPTION_REAL)
        return g_strconcat("NUMBER", *words ? "|" : "", words, nullptr);
    return g_steal_pointer(&words);
}

static char *option_help(const ica_option *option)
{
    /* The defaults that the command does not leave to the library. */
    const char *default_text = strcmp(option->key, "restarts") == 0
                                   ? "up to 8, as the data's size allows"
                               : strcmp(option->key, "folds") == 0 ? "5, if the data's size allows"
                                                                   : option->default_text;
    if (option->type == ICA_OPTION_INT || option->type == ICA_OPTION_REAL)
        return g_strdup_printf("%s Range: %s. Default: %s.", option->help, option->range,
                               default_text);
    return g_strdup_printf("%s Default: %s.", option->help, default_text);
}

static const char *keep(GPtrArray *texts, char *text)
{
    g_ptr_array_add(texts, text);
    return text;
}

/* Takes over `value`. Values are taken as file names, which GLib leaves in their own encoding. */
static void add_entry(GOptionGroup *group, GPtrArray *texts, flag_slot *slot, const char *name,
                      char letter, char *value, const char *help)
{
    g_autofree char *wrapped = text_wrap(help, HELP_INDENT);
    GOptionEntry entries[] = {{keep(texts, hyphenated(name)), letter, 0,
                               value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                               value ? (void *)&slot->values : &slot->set,
                               keep(texts, g_strdup_printf("\n%*s%s", HELP_INDENT, "", wrapped)),
                               keep(texts, value)},
                              {}};
    g_option_group_add_entries(group, entries);
}

GOptionContext *flags_parser(cli_verb verb, flag_slot *slots, GPtrArray *texts)
{
    GOptionContext *parser = g_option_context_new(nullptr);
    g_option_context_set_help_enabled(parser, FALSE);
    GOptionGroup *operands = g_option_group_new("operands", "", "", nullptr, nullptr);
    g_option_context_set_main_group(parser, operands);
    add_entry(operands, texts, &slots[SLOT_OPERANDS], G_OPTION_REMAINING, 0, g_strdup(""), "");
    GOptionGroup *own = g_option_group_new("command", "Flags:", "", nullptr, nullptr);
    g_option_context_add_group(parser, own);
    for (int id = 0; id < FLAGS; id++)
        if (own_flags[id].verbs & verb)
            add_entry(own, texts, &slots[id], own_flags[id].name,
                      id == FLAG_OUTPUT || id == FLAG_HELP ? *own_flags[id].name : 0,
                      flag_value(id), own_flags[id].help);

    if (verb == VERB_SHOW)
        return parser;
    g_option_context_set_description(
        parser, "COLUMNS are names, numbers from 1 or ranges, separated by commas: date,3,7-9.");
    GOptionGroup *library =
        g_option_group_new("library", "Options of the library:", "", nullptr, nullptr);
    g_option_context_add_group(parser, library);
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++) {
        g_autofree char *help = option_help(option);
        if (verb_takes_option(verb, option))
            add_entry(library, texts, &slots[FIRST_OPTION_SLOT + index], option->key, 0,
                      option_value(option), help);
    }
    return parser;
}

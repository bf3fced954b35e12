#include "verbs/arguments.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

static bool set_option(cli_arguments *arguments, const ica_option *option, const char *text,
                       GError **error)
{
    ica_ctx *ctx = arguments->ctx;
    g_hash_table_insert(arguments->options_given, (char *)option->key, (char *)text);
    if (option->type == ICA_OPTION_MATRIX)
        return true;
    gint64 integer;
    double real;
    ica_status status;
    if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, nullptr))
        status = ica_set_int(ctx, option->key, integer);
    else if (number_from_text(text, strlen(text), &real))
        status = ica_set_real(ctx, option->key, real);
    else
        status = ica_set_text(ctx, option->key, text);
    g_autofree char *name = hyphenated(option->key);
    return status == ICA_OK ||
           FAIL(error, EXIT_USAGE, "--%s takes %s%s, not \"%s\"", name,
                option->type == ICA_OPTION_INT ? "a whole number: " : "", option->range, text);
}

/* A switch may stand alone. GLib would then take the next word for its value, even a file's name.
 */
static GStrv complete_switches(char **argv)
{
    GStrv words = g_strdupv(argv);
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++) {
        g_autofree char *name = hyphenated(option->key);
        for (char **word = words; option->type == ICA_OPTION_SWITCH && *word; word++)
            if (g_str_has_prefix(*word, "--") && strcmp(*word + 2, name) == 0 &&
                !(word[1] && g_strv_contains(option->choices, word[1]))) {
                g_free(*word);
                *word = g_strconcat("--", name, "=on", nullptr);
            }
    }
    return words;
}

static void clear_slot(void *slot)
{
    g_strfreev(((flag_slot *)slot)->values);
}

static const flag_slot *slot_at(const cli_arguments *arguments, int64_t index)
{
    return &g_array_index(arguments->slots, flag_slot, index);
}

/* The last that was given, "" for a flag that takes none, or nullptr. */
static const char *last_value(const flag_slot *slot)
{
    return slot->values ? slot->values[g_strv_length(slot->values) - 1] : slot->set ? "" : nullptr;
}

/* GLib pads each flag to the widest, though the descriptions begin on the next line. */
static char *help_of(GOptionContext *parser)
{
    g_autofree char *page = g_option_context_get_help(parser, FALSE, nullptr);
    g_autoptr(GRegex) padding = g_regex_new("\\AUsage:\\n.*\\n| +(?=\\n)", 0, 0, nullptr);
    return g_regex_replace_literal(padding, page, -1, 0, "", 0, nullptr);
}

static bool parse(cli_arguments *arguments, cli_verb verb, char **argv, GError **error)
{
    guint count = FIRST_OPTION_SLOT;
    while (ica_option_at(count - FIRST_OPTION_SLOT))
        count++;
    arguments->slots = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(flag_slot)), count);
    g_array_set_clear_func(arguments->slots, clear_slot);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GOptionContext) parser = flags_parser(verb, (void *)arguments->slots->data, texts);
    g_auto(GStrv) words = complete_switches(argv);
    g_autoptr(GError) cause = nullptr;
    if (!g_option_context_parse_strv(parser, &words, &cause))
        return FAIL(error, EXIT_USAGE, "%s; see ica %s --help", cause->message, argv[0]);
    if (slot_at(arguments, FLAG_HELP)->set)
        arguments->help = help_of(parser);
    return true;
}

static bool read_flags(cli_arguments *arguments, GError **error)
{
    for (int id = 0; id < FLAGS; id++)
        arguments->values[id] = last_value(slot_at(arguments, id));
    for (cli_choice choice = 0; choice < CHOICES; choice++)
        arguments->selection.lists[choice] =
            (const char *const *)slot_at(arguments, choice)->values;
    arguments->files = slot_at(arguments, SLOT_OPERANDS)->values;
    arguments->file_count = arguments->files ? g_strv_length(arguments->files) : 0;
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++) {
        const char *text = last_value(slot_at(arguments, FIRST_OPTION_SLOT + index));
        if (text && !set_option(arguments, option, text, error))
            return false;
    }
    const char *rule = arguments->values[FLAG_LETTER_CASE];
    arguments->selection.rule = g_strcmp0(rule, "ignore") == 0 ? CASE_IGNORE
                                : g_strcmp0(rule, "keep") == 0 ? CASE_KEEP
                                                               : CASE_AUTO;
    return !rule || arguments->selection.rule != CASE_AUTO ||
           refuse_flag_value(FLAG_LETTER_CASE, rule, error);
}

/* The clusters are left to the refit, which keeps their number. */
static bool read_previous(cli_arguments *arguments, GError **error)
{
    const char *path = arguments->values[FLAG_LIKE];
    ica_ctx *ctx = arguments->ctx;
    if (!path || arguments->help)
        return true;
    if (!succeeded(ctx, ica_model_load(ctx, path, &arguments->previous), error))
        return false;
    if (!ica_model_setting_at(arguments->previous, 0))
        note("%s records no options or --weights, so give again any that it had", path);
    const ica_setting *setting;
    for (int64_t index = 0; (setting = ica_model_setting_at(arguments->previous, index)); index++) {
        const ica_option *option = option_find(setting->key);
        if (option && option->type != ICA_OPTION_MATRIX && !setting_is_default(setting) &&
            strcmp(option->key, "clusters") != 0 &&
            !g_hash_table_contains(arguments->options_given, option->key) &&
            !set_option(arguments, option, setting->value, error))
            return false;
    }
    return true;
}

static bool read_line_count(const char *const *values, flag_id id, int64_t *count, GError **error)
{
    return !values[id] || g_ascii_string_to_signed(values[id], 10, 0, G_MAXINT64, count, nullptr) ||
           refuse_flag_value(id, values[id], error);
}

static bool read_dialect(const char *const *values, cli_dialect *dialect, GError **error)
{
    const char *separator = values[FLAG_SEPARATOR], *decimal = values[FLAG_DECIMAL];
    *dialect = UNKNOWN_DIALECT;
    dialect->as_is = values[FLAG_AS_IS];
    if (g_strcmp0(separator, "tab") == 0 || g_strcmp0(separator, "\\t") == 0)
        dialect->separator = '\t';
    else if (g_strcmp0(separator, "space") == 0)
        dialect->separator = ' ';
    else if (separator && strlen(separator) == 1 && !strchr("\"\r\n", *separator))
        dialect->separator = *separator;
    else if (separator)
        return refuse_flag_value(FLAG_SEPARATOR, separator, error);

    if (g_strcmp0(decimal, "point") == 0 || g_strcmp0(decimal, ".") == 0)
        dialect->mark = DECIMAL_POINT;
    else if (g_strcmp0(decimal, "comma") == 0 || g_strcmp0(decimal, ",") == 0)
        dialect->mark = DECIMAL_COMMA;
    else if (decimal)
        return refuse_flag_value(FLAG_DECIMAL, decimal, error);

    return read_line_count(values, FLAG_HEADER, &dialect->header_line, error) &&
           read_line_count(values, FLAG_FOOTER, &dialect->footer_lines, error);
}

static bool read_input_options(cli_arguments *arguments, GError **error)
{
    input_options *options = &arguments->input;
    const char *missing = nullptr;
    int64_t threads;
    if (ica_get_int(arguments->ctx, "threads", &threads) != ICA_OK)
        threads = g_get_num_processors();
    if (!succeeded(arguments->ctx, ica_get_text(arguments->ctx, "missing", &missing), error))
        return false;
    options->threads = (int)threads;
    options->allow_missing = g_strcmp0(missing, "drop") == 0;
    options->encoding = arguments->values[FLAG_ENCODING];
    if (!read_dialect(arguments->values, &options->dialect, error))
        return false;
    char **marks = slot_at(arguments, FLAG_NA)->values;
    options->dialect.na = (const char *const *)marks;
    for (; marks && *marks; marks++)
        if (!g_utf8_validate(g_strstrip(*marks), -1, nullptr))
            return FAIL(error, EXIT_USAGE, "--na takes text in UTF-8");
    return true;
}

bool arguments_parse(cli_arguments *arguments, cli_verb verb, char **argv, GError **error)
{
    arguments->options_given = g_hash_table_new(g_str_hash, g_str_equal);
    arguments->ctx = ica_ctx_new();
    if (!arguments->ctx)
        return FAIL(error, EXIT_COMPUTATION, "there is not enough memory to start");
    return parse(arguments, verb, argv, error) && read_flags(arguments, error) &&
           read_previous(arguments, error) && read_input_options(arguments, error);
}

void arguments_clear(cli_arguments *arguments)
{
    g_clear_pointer(&arguments->ctx, ica_ctx_free);
    g_clear_pointer(&arguments->options_given, g_hash_table_unref);
    g_clear_pointer(&arguments->previous, ica_model_free);
    g_clear_pointer(&arguments->slots, g_array_unref);
    g_free(arguments->help);
}

#include "verbs/arguments.h"

#include "base/number.h"

#include <getopt.h>
#include <string.h>

constexpr int READERS = VERB_FIT | VERB_APPLY;

const cli_flag own_flags[FLAGS] = {
    [CHOSEN_COLUMNS] = {"columns", "COLUMNS", VERB_FIT,
                        "The variables. Default: every column that no other flag takes."},
    [CHOSEN_CRITERIA] = {"criteria", "COLUMNS", VERB_FIT,
                         "External criteria, which the components should relate to."},
    [CHOSEN_WEIGHTS] = {"weights", "COLUMN", VERB_FIT, "How many times each row counts."},
    [CHOSEN_IGNORE] = {"ignore", "COLUMNS", READERS, "Columns to leave out."},
    [CHOSEN_CATEGORICAL] = {"categorical", "COLUMNS", VERB_FIT,
                            "Columns whose numbers are categories. Words need no flag."},
    [FLAG_OUTPUT] = {"output", "FILE", READERS,
                     "Or -o. The file to write; a failed run leaves it as it was."},
    [FLAG_PROJECTION] = {"projection", "STAGE", VERB_FIT,
                         "The first stage. Default: whiten; rpca with --criteria; fcv with "
                         "--clusters; local-rpca with both."},
    [FLAG_ROTATION] = {"rotation", "STAGE", VERB_FIT, "The second stage. Default: fastica."},
    [FLAG_DRY_RUN] = {"dry-run", nullptr, VERB_FIT,
                      "Read the file, list its columns as they were understood, and stop."},
    [FLAG_MEMBERSHIPS] = {"memberships", nullptr, VERB_APPLY,
                          "Write each row's membership in each cluster."},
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
    [FLAG_ENCODING] = {"encoding", "NAME", READERS,
                       "Such as windows-1252 or UTF-16. Default: UTF-8."},
    [FLAG_HELP] = {"help", nullptr, READERS | VERB_SHOW, "Or -h. Show this page."},
};

bool verb_takes_option(cli_verb verb, const ica_option *option)
{
    static const char *const for_apply[] = {"missing", "threads", "instruction_set", nullptr};
    return verb == VERB_FIT || (verb == VERB_APPLY && g_strv_contains(for_apply, option->key));
}

/* getopt_long gives a flag's id, or for an option FLAGS + its index, added to this. */
constexpr int FIRST_CODE = 256;

static void clear_long_option(void *entry)
{
    g_free((char *)((struct option *)entry)->name);
}

static void add_long_option(GArray *list, const char *name, int has_value, int id)
{
    struct option added = {hyphenated(name), has_value, nullptr, FIRST_CODE + id};
    g_array_append_val(list, added);
}

static GArray *long_options(cli_verb verb)
{
    GArray *list = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_array_set_clear_func(list, clear_long_option);
    for (int id = 0; id < FLAGS; id++)
        if (own_flags[id].verbs & verb)
            add_long_option(list, own_flags[id].name,
                            own_flags[id].value ? required_argument : no_argument, id);
    const ica_option *option;
    for (int index = 0; (option = ica_option_at(index)); index++)
        if (verb_takes_option(verb, option))
            add_long_option(list, option->key,
                            option->type == ICA_OPTION_SWITCH ? optional_argument
                                                              : required_argument,
                            FLAGS + index);
    return list;
}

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

/* A switch may stand alone, so it takes the next word only if that is one of its own. */
static const char *option_value(const ica_option *option, int argc, char **argv)
{
    if (optarg)
        return optarg;
    return optind < argc && g_strv_contains(option->choices, argv[optind]) ? argv[optind++] : "on";
}

static void set_flag(cli_arguments *arguments, int id, char *text)
{
    arguments->values[id] = text ? text : "";
    if (id >= CHOICES)
        return;
    GPtrArray **lists = &arguments->selection.lists[id];
    if (!*lists)
        *lists = g_ptr_array_new();
    g_ptr_array_add(*lists, text);
}

static bool read_flags(cli_arguments *arguments, cli_verb verb, int argc, char **argv,
                       GError **error)
{
    g_autoptr(GArray) list = long_options(verb);
    const char *letters = verb == VERB_SHOW ? ":h" : ":ho:";
    for (int code; (code = getopt_long(argc, argv, letters, (void *)list->data, nullptr)) != -1;) {
        if (code == ':')
            return FAIL(error, EXIT_USAGE, "%s needs a value", argv[optind - 1]);
        if (code == '?')
            return FAIL(error, EXIT_USAGE, "%s is not a flag of %s; see ica %s --help",
                        optopt > 0 && optopt < FIRST_CODE ? (char[]){'-', (char)optopt, '\0'}
                                                          : argv[optind - 1],
                        argv[0], argv[0]);
        int id = code == 'h' ? FLAG_HELP : code == 'o' ? FLAG_OUTPUT : code - FIRST_CODE;
        if (id < FLAGS) {
            set_flag(arguments, id, optarg);
            continue;
        }
        const ica_option *option = ica_option_at(id - FLAGS);
        if (!set_option(arguments, option, option_value(option, argc, argv), error))
            return false;
    }
    arguments->files = argv + optind;
    arguments->file_count = argc - optind;
    return true;
}

char *flag_value(flag_id id)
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

static bool read_dialect(const char *const *values, cli_dialect *dialect, GError **error)
{
    const char *separator = values[FLAG_SEPARATOR], *decimal = values[FLAG_DECIMAL];
    *dialect = (cli_dialect){.header_line = HEADER_UNKNOWN};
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

    gint64 line = HEADER_UNKNOWN;
    if (values[FLAG_HEADER] &&
        !g_ascii_string_to_signed(values[FLAG_HEADER], 10, 0, G_MAXINT64, &line, nullptr))
        return refuse_flag_value(FLAG_HEADER, values[FLAG_HEADER], error);
    dialect->header_line = line;
    return true;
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
    return read_dialect(arguments->values, &options->dialect, error);
}

bool arguments_parse(cli_arguments *arguments, cli_verb verb, int argc, char **argv, GError **error)
{
    arguments->options_given = g_hash_table_new(g_str_hash, g_str_equal);
    arguments->ctx = ica_ctx_new();
    if (!arguments->ctx)
        return FAIL(error, EXIT_COMPUTATION, "there is not enough memory to start");
    return read_flags(arguments, verb, argc, argv, error) && read_input_options(arguments, error);
}

void arguments_clear(cli_arguments *arguments)
{
    g_clear_pointer(&arguments->ctx, ica_ctx_free);
    g_clear_pointer(&arguments->options_given, g_hash_table_unref);
    for (cli_choice choice = 0; choice < CHOICES; choice++)
        g_clear_pointer(&arguments->selection.lists[choice], g_ptr_array_unref);
}

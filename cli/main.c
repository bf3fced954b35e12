/* The ica command: independent components of a table or a recording. */
#include "base/text.h"
#include "verbs/address_space.h"
#include "verbs/verbs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cli_command {
    const char *name, *operands;
    guint least_files, most_files;
    cli_verb verb;
    bool (*run)(const cli_arguments *arguments, GError **error);
    const char *summary;
} cli_command;

static const cli_command commands[] = {
    {"fit", "DATA... [-o MODEL]", 1, G_MAXUINT, VERB_FIT, run_fit,
     "Find the independent components of a table or a recording, and report."},
    {"apply", "MODEL DATA... [-o FILE]", 2, G_MAXUINT, VERB_APPLY, run_apply,
     "Write each row's components, as CSV or in the format of FILE's name."},
    {"show", "MODEL", 1, 1, VERB_SHOW, run_show, "Print a saved model's report."},
};

static void print_overview(FILE *stream)
{
    (void)fputs("Independent component analysis of tables and recordings.\n\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        (void)fprintf(stream, "  ica %s %s\n      %s\n", commands[i].name, commands[i].operands,
                      commands[i].summary);
    (void)fputs(
        "\nExamples:\n"
        "  ica fit shops.csv --criteria A,B --ignore date --clusters 2 -o shops.ica\n"
        "  ica fit mixed.wav -o voices.ica\n"
        "  ica apply voices.ica mixed.wav -o voices.wav\n"
        "\nFor the flags: ica fit --help, ica apply --help. For the version: ica --version.\n",
        stream);
}

static bool run_command(const cli_command *command, char **argv, GError **error)
{
    g_auto(cli_arguments) arguments = {};
    if (!arguments_parse(&arguments, command->verb, argv, error))
        return false;
    if (arguments.help) {
        printf("Usage: ica %s %s [FLAGS]\n%s\n%s\n", command->name, command->operands,
               command->summary, g_strchomp(arguments.help));
        return true;
    }
    if (arguments.file_count < command->least_files || arguments.file_count > command->most_files)
        return FAIL(error, EXIT_USAGE, "usage: ica %s %s [FLAGS]; see ica %s --help", command->name,
                    command->operands, command->name);
    return command->run(&arguments, error);
}

static bool run(char **argv, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return run_command(&commands[i], argv, error);
    if (g_strv_contains((const char *[]){"--help", "-h", "help", nullptr}, argv[0]))
        print_overview(stdout);
    else if (strcmp(argv[0], "--version") == 0)
        printf("ica %s\n", ica_version());
    else
        return FAIL(error, EXIT_USAGE, "\"%s\" is not fit, apply or show; see ica --help", argv[0]);
    return true;
}

static bool flush_results(GError **error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, EXIT_FILE, "cannot write to standard output: %s", g_strerror(errno));
}

/* GLib's own handler would turn what is not ASCII into question marks in the C locale. */
static void print_message(const char *text)
{
    (void)fputs(text, stderr);
}

[[gnu::used, gnu::section(".preinit_array")]] static void (*const before_libraries)(
    int, char **, char **) = address_space_limit_blas;

int main(int argc, char **argv)
{
    g_set_printerr_handler(print_message);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    g_autoptr(GError) error = nullptr;
    if (run(argv + 1, &error) && flush_results(&error))
        return EXIT_SUCCESS;
    note("%s", error->message);
    return error->code;
}

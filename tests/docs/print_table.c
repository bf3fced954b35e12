/* Prints one of the library's tables as Markdown. */
#include <ica/ica.h>

#include <stdio.h>
#include <string.h>

static void print_values(const ica_option *option)
{
    if (option->type != ICA_OPTION_CHOICE && option->type != ICA_OPTION_SWITCH) {
        printf("%s", option->range);
        return;
    }
    for (const char *const *word = option->choices; *word; word++)
        printf("`%s`%s", *word, word[1] ? ", " : "");
}

static void print_options(void)
{
    static const char *const types[] = {[ICA_OPTION_INT] = "integer",
                                        [ICA_OPTION_REAL] = "real",
                                        [ICA_OPTION_CHOICE] = "choice",
                                        [ICA_OPTION_SWITCH] = "switch",
                                        [ICA_OPTION_MATRIX] = "matrix"};
    const ica_option *option;
    puts("| Key | Type | Default | Values | Meaning |\n|---|---|---|---|---|");
    for (int64_t i = 0; (option = ica_option_at(i)); i++) {
        printf("| `%s` | %s | %s | ", option->key, types[option->type], option->default_text);
        print_values(option);
        printf(" | %s |\n", option->help);
    }
}

static bool reads(const ica_stage *stage, const char *key)
{
    const char *const *own = stage->options;
    while (*own && strcmp(*own, key) != 0)
        own++;
    return *own;
}

static bool all_read(const char *key)
{
    bool all = true;
    for (int64_t i = 0; ica_stage_at(i); i++)
        all &= reads(ica_stage_at(i), key);
    return all;
}

static void print_stages(void)
{
    const ica_stage *stage;
    puts("| Stage | Kind | Options |\n|---|---|---|");
    for (int64_t i = 0; (stage = ica_stage_at(i)); i++) {
        printf("| `%s`: %s | %s |", stage->name, stage->title,
               stage->kind == ICA_STAGE_ROTATION ? "rotation" : "projection");
        for (const char *const *key = stage->options; *key; key++)
            if (!all_read(*key))
                printf(" `%s`", *key);
        puts(" |");
    }
    printf("| Every stage | |");
    for (int64_t i = 0; ica_option_at(i); i++)
        if (all_read(ica_option_at(i)->key))
            printf(" `%s`", ica_option_at(i)->key);
    puts(" |");
}

static void print_arrays(int per_cluster)
{
    const ica_array *array;
    puts("| Name | Shape | Needed | Meaning |\n|---|---|---|---|");
    for (int64_t i = 0; (array = ica_array_at(i)); i++)
        if (!array->per_cluster == !per_cluster)
            printf("| `%s` | %s | %s | %s |\n", array->name, array->shape,
                   array->needed ? "yes" : "no", array->help);
}

static void print_flags(void)
{
    puts("| Name | Bit | Meaning |\n|---|---|---|");
    for (uint32_t flag = 1; flag != 0; flag <<= 1)
        if (ica_flag_name(flag))
            printf("| `%s` | %u | %s |\n", ica_flag_name(flag), (unsigned)flag,
                   ica_flag_text(flag));
}

int main(int argc, char **argv)
{
    const char *table = argc == 2 ? argv[1] : "";
    if (strcmp(table, "options") == 0)
        print_options();
    else if (strcmp(table, "stages") == 0)
        print_stages();
    else if (strcmp(table, "model-arrays") == 0)
        print_arrays(0);
    else if (strcmp(table, "cluster-arrays") == 0)
        print_arrays(1);
    else if (strcmp(table, "flags") == 0)
        print_flags();
    else
        return 2;
    return 0;
}

#include "reading/heading.h"

static void clear_heading(void *entry)
{
    g_free(((cli_heading *)entry)->name);
}

GArray *headings_new(void)
{
    GArray *headings = g_array_new(FALSE, TRUE, sizeof(cli_heading));
    g_array_set_clear_func(headings, clear_heading);
    return headings;
}

cli_heading *headings_add(GArray *headings, const char *name, const char *noun, cli_content content)
{
    cli_heading added = {.name = *name ? g_strdup(name)
                                       : g_strdup_printf("%s %u", noun, headings->len + 1),
                         .content = content};
    g_array_append_val(headings, added);
    return &g_array_index(headings, cli_heading, headings->len - 1);
}

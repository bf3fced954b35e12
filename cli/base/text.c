#include "base/text.h"

#include <stdio.h>
#include <string.h>

char *text_fold(const char *name)
{
    g_autofree char *lower = g_utf8_casefold(name + (name[0] == '\''), -1);
    GString *folded = g_string_new(nullptr);
    g_autofree char *normal = g_utf8_normalize(lower, -1, G_NORMALIZE_NFKC);
    bool after_space = false;
    for (const char *at = normal; *at; at++) {
        if (!g_ascii_isspace(*at)) {
            if (after_space && folded->len > 0)
                g_string_append_c(folded, ' ');
            g_string_append_c(folded, *at);
        }
        after_space = g_ascii_isspace(*at);
    }
    if (folded->len > 1 && g_str_has_suffix(folded->str, "."))
        g_string_truncate(folded, folded->len - 1);
    return g_string_free(folded, FALSE);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(nullptr);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(printable, g_unichar_iscntrl(letter) ? ' ' : letter);
    }
    return g_string_free(printable, FALSE);
}

static int letter_width(const char *at)
{
    gunichar letter = g_utf8_get_char(at);
    return g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
}

/* The longest start of `text` that fits in `*room` cells, which are then reduced by its width. */
static const char *end_of_fit(const char *text, int *room)
{
    for (; *text && letter_width(text) <= *room; text = g_utf8_next_char(text))
        *room -= letter_width(text);
    return text;
}

int text_width(const char *text)
{
    g_autofree char *printable = text_printable(text);
    int room = G_MAXINT;
    end_of_fit(printable, &room);
    return G_MAXINT - room;
}

void text_print_padded(const char *text, int width)
{
    g_autofree char *printable = text_printable(text);
    int room = width;
    const char *end = end_of_fit(printable, &room);
    if (*end) {
        room = width - 1;
        end = end_of_fit(printable, &room);
    }
    printf("%.*s%s%*s", (int)(end - printable), printable, *end ? "…" : "", room, "");
}

void text_print_wrapped(const char *text, int indent)
{
    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    int used = indent;
    for (char **word = words; *word; word++) {
        int width = text_width(*word);
        if (used > indent && used + 1 + width > PAGE_WIDTH) {
            printf("\n%*s", indent, "");
            used = indent;
        }
        printf("%s%s", used > indent ? " " : "", *word);
        used += width + (used > indent);
    }
    putchar('\n');
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    (void)fprintf(stderr, "ica: %s\n", printable);
}

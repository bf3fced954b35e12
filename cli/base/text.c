#include "base/text.h"

#include <stdio.h>
#include <string.h>

char *text_normalize(const char *name)
{
    GString *tidy = g_string_new(nullptr);
    g_autofree char *normal = g_utf8_normalize(name + (name[0] == '\''), -1, G_NORMALIZE_NFKC);
    bool after_space = false;
    for (const char *at = normal; *at; at++) {
        if (!g_ascii_isspace(*at)) {
            if (after_space && tidy->len > 0)
                g_string_append_c(tidy, ' ');
            g_string_append_c(tidy, *at);
        }
        after_space = g_ascii_isspace(*at);
    }
    if (tidy->len > 1 && g_str_has_suffix(tidy->str, "."))
        g_string_truncate(tidy, tidy->len - 1);
    return g_string_free(tidy, FALSE);
}

char *text_fold(const char *name)
{
    g_autofree char *lower = g_utf8_casefold(name, -1);
    return text_normalize(lower);
}

bool text_matches(const char *pattern, const char *text)
{
    /* A table may have thousands of names to match, and compiling costs more than matching. */
    static GHashTable *compiled;
    if (!compiled)
        compiled = g_hash_table_new(nullptr, nullptr);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        g_autofree char *caseless = g_strconcat("(?i)", pattern, nullptr);
        regex = g_regex_new(caseless, G_REGEX_RAW, 0, nullptr);
        g_hash_table_insert(compiled, (char *)pattern, regex);
    }
    return g_regex_match(regex, text, 0, nullptr);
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

char *text_wrap(const char *text, int indent)
{
    GString *wrapped = g_string_new(nullptr);
    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    int used = indent;
    for (char **word = words; *word; word++) {
        int width = text_width(*word);
        if (used > indent && used + 1 + width > PAGE_WIDTH) {
            g_string_append_printf(wrapped, "\n%*s", indent, "");
            used = indent;
        }
        g_string_append_printf(wrapped, "%s%s", used > indent ? " " : "", *word);
        used += width + (used > indent);
    }
    return g_string_free(wrapped, FALSE);
}

void text_print_wrapped(const char *text, int indent)
{
    g_autofree char *wrapped = text_wrap(text, indent);
    puts(wrapped);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    g_printerr("ica: %s\n", printable);
}

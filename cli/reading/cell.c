#include "reading/cell.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

/* The largest double has 309 digits, which leaves room for a sign and decimals. */
constexpr int LONGEST_NUMBER = 400;

static bool is_missing_marker(const char *text)
{
    static const char *const markers[] = {"NA", "N/A", "#N/A", "<NA>", "null"};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (g_ascii_strcasecmp(text, markers[i]) == 0)
            return true;
    return false;
}

/* The bytes of the thousands separator that `text` starts with; 0 if it has none. */
static size_t separator_bytes(const char *text, decimal_mark mark)
{
    static const char *const spaces[] = {"\u00a0", "\u202f", "\u2019"};
    if (*text == (mark == DECIMAL_COMMA ? '.' : ',') || *text == ' ' || *text == '\'')
        return 1;
    for (size_t i = 0; (unsigned char)*text >= 0x80 && i < G_N_ELEMENTS(spaces); i++)
        if (g_str_has_prefix(text, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

static size_t copy_digits(const char **from, char **to)
{
    size_t count = 0;
    for (; g_ascii_isdigit(**from); count++)
        *(*to)++ = *(*from)++;
    return count;
}

/* Respells a number as C would write it, and converts that. Thousands must come in threes, so that
 * 12,5 is never taken for 125. */
static bool read_spelled(const char *text, size_t length, decimal_mark mark, double *value)
{
    static const char minus_sign[] = "\u2212";
    char plain[LONGEST_NUMBER], *to = plain;
    const char *end = text + length;
    if (length >= sizeof plain)
        return false;
    if (*text == '+' && text[1] != '-') {
        text++;
    } else if (*text == '-' || strncmp(text, minus_sign, strlen(minus_sign)) == 0) {
        text = g_utf8_next_char(text);
        *to++ = '-';
    }
    bool leading_zero = *text == '0';
    size_t leading_digits = copy_digits(&text, &to);
    for (size_t skip; (skip = separator_bytes(text, mark)) > 0;) {
        text += skip;
        if (leading_zero || leading_digits < 1 || leading_digits > 3 ||
            copy_digits(&text, &to) != 3)
            return false;
    }
    if (mark == DECIMAL_COMMA && *text == ',') {
        text++;
        *to++ = '.';
    }
    memcpy(to, text, (size_t)(end - text));
    return number_from_text(plain, (size_t)(to - plain + (end - text)), value);
}

static cell_kind read_number(const char *text, size_t length, decimal_mark mark, double *value)
{
    if (mark == DECIMAL_POINT && number_from_text(text, length, value))
        return CELL_NUMBER;
    if (mark != DECIMAL_UNKNOWN)
        return read_spelled(text, length, mark, value) ? CELL_NUMBER : CELL_TEXT;
    double with_comma;
    bool comma_works = read_spelled(text, length, DECIMAL_COMMA, &with_comma);
    if (read_spelled(text, length, DECIMAL_POINT, value))
        return comma_works && islessgreater(with_comma, *value) ? CELL_AMBIGUOUS : CELL_NUMBER;
    *value = comma_works ? with_comma : NAN;
    return comma_works ? CELL_NUMBER : CELL_TEXT;
}

cell_kind cell_read(const char *text, size_t length, decimal_mark mark, double *value)
{
    cell_kind kind = read_number(text, length, mark, value);
    if (kind == CELL_TEXT ? length > 0 && !is_missing_marker(text) : isfinite(*value))
        return kind;
    *value = NAN;
    return CELL_MISSING;
}

cell_kind cell_kind_of(const char *text)
{
    double value;
    cell_kind kind = cell_read(text, strlen(text), DECIMAL_UNKNOWN, &value);
    return kind == CELL_AMBIGUOUS ? CELL_NUMBER : kind;
}

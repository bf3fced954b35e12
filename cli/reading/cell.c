#include "reading/cell.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

/* The largest double has 309 digits, which leaves room for a sign and decimals. */
constexpr int LONGEST_NUMBER = 400;

/* What programs and statistical offices write for a missing value. */
static const char *const missing_marks[] = {
    "NA",     "N/A",     "<NA>",     "null",     "NaT",     "n.a.",
    "n.a",    "n.d.",    "n/d",      "?",        "\\N", /* R, pandas, SQL */
    ".",      "..",      "...",      "…",        ":",   /* SAS, Stata, the World Bank, Eurostat */
    "#N/A",   "#NA",     "#N/A N/A", "#NV",      "#DIV/0!", "#VALUE!",
    "#REF!",  "#NUM!",   "#NAME?",   "#NULL!",   "#WERT!",             /* Excel */
    "1.#IND", "-1.#IND", "1.#QNAN",  "-1.#QNAN", "1.#INF",  "-1.#INF", /* Microsoft's printf */
    nullptr};

static const char *const marks_for_none[] = {"-",         "--",   "---",  "–",       "—",
                                             "*",         "none", "nil",  "missing", "unknown",
                                             "undefined", "ND",   nullptr};

static bool is_among(const char *text, const char *const *marks)
{
    /* Most texts differ from a mark in their first byte, beyond the bit for letter case. */
    for (; *marks; marks++)
        if ((**marks | 0x20) == (*text | 0x20) && g_ascii_strcasecmp(text, *marks) == 0)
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
    if (kind == CELL_TEXT ? length > 0 && !is_among(text, missing_marks) : isfinite(*value))
        return kind;
    *value = NAN;
    return CELL_MISSING;
}

bool cell_is_money(const char *text)
{
    static const char *const codes[] = {"USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        if (strstr(text, codes[i]))
            return true;
    if (!g_utf8_validate(text, -1, nullptr))
        return false;
    while (*text && g_unichar_type(g_utf8_get_char(text)) != G_UNICODE_CURRENCY_SYMBOL)
        text = g_utf8_next_char(text);
    return *text;
}

/* Collects what stands on one side of a number: its sign, a bracket, and the unit's letters. */
typedef struct amount_side {
    char unit[UNIT_BYTES];
    int minuses, brackets;
} amount_side;

static bool read_side(const char *at, const char *end, char bracket, amount_side *side)
{
    for (size_t used = 0; at < end; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool signs = bracket == '(';
        if (*at == bracket)
            side->brackets++;
        else if (signs && (letter == '-' || letter == U'\u2212'))
            side->minuses++;
        else if (!g_unichar_isspace(letter) && !(signs && letter == '+')) {
            if (used + g_unichar_to_utf8(letter, nullptr) >= UNIT_BYTES)
                return false;
            used += g_unichar_to_utf8(letter, side->unit + used);
        }
    }
    return true;
}

cell_kind cell_read_amount(const char *text, decimal_mark mark, double *value,
                           char unit[UNIT_BYTES])
{
    const char *begin = text + strcspn(text, "0123456789"), *end = text + strlen(text);
    if (begin == end || end - text >= LONGEST_NUMBER || !g_utf8_validate(text, -1, nullptr))
        return CELL_TEXT;
    begin -= begin > text && strchr(".,", begin[-1]);
    const char *stop = end;
    while (!g_ascii_isdigit(stop[-1]))
        stop--;
    amount_side before = {}, after = {};
    if (!read_side(text, begin, '(', &before) || !read_side(stop, end, ')', &after) ||
        before.brackets != after.brackets || before.minuses + before.brackets > 1 ||
        (*after.unit && strchr("+-#", *after.unit)) ||
        (*before.unit && (*after.unit || !cell_is_money(before.unit))))
        return CELL_TEXT;
    char digits[LONGEST_NUMBER];
    g_strlcpy(digits, begin, stop - begin + 1);
    cell_kind kind = read_number(digits, stop - begin, mark, value);
    if (kind == CELL_TEXT)
        return kind;
    *value *= before.minuses + before.brackets ? -1 : 1;
    memcpy(unit, *before.unit ? before.unit : after.unit, UNIT_BYTES);
    return kind;
}

/* A whole number before letters is more often a label, such as 2nd or 4WD, than a measurement. */
cell_kind cell_kind_of(const char *text)
{
    double value;
    char unit[UNIT_BYTES];
    size_t length = strlen(text);
    if (number_from_text(text, length, &value) && isfinite(value))
        return CELL_NUMBER;
    cell_kind kind = cell_read(text, length, DECIMAL_UNKNOWN, &value);
    if (kind != CELL_TEXT)
        return kind == CELL_AMBIGUOUS ? CELL_NUMBER : kind;
    if (cell_read_amount(text, DECIMAL_UNKNOWN, &value, unit) == CELL_TEXT)
        return is_among(text, marks_for_none) ? CELL_NONE : CELL_TEXT;
    const char *after_digits = text + strspn(text, "+-(0123456789");
    bool decimals =
        *after_digits && strchr(".,", *after_digits) && g_ascii_isdigit(after_digits[1]);
    return !*unit || strcmp(unit, "%") == 0 || cell_is_money(unit) || decimals ? CELL_AMOUNT
                                                                               : CELL_TEXT;
}

bool cell_is_marked(const char *text, decimal_mark mark, const char *const *marks)
{
    double value, marked;
    if (is_among(text, marks))
        return true;
    if (read_number(text, strlen(text), mark, &value) != CELL_NUMBER)
        return false;
    for (; *marks; marks++)
        if ((read_number(*marks, strlen(*marks), DECIMAL_POINT, &marked) == CELL_NUMBER ||
             read_number(*marks, strlen(*marks), DECIMAL_COMMA, &marked) == CELL_NUMBER) &&
            value == marked)
            return true;
    return false;
}

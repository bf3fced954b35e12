// The one C++ file: strtod and printf take several times as long as <charconv>, and would be most
// of the time spent on a large table.
#include "base/number.h"

#include <charconv>

bool number_from_text(const char *text, size_t length, double *value)
{
    const auto [end, error] = std::from_chars(text, text + length, *value);
    return error == std::errc() && end == text + length;
}

size_t number_to_text(double value, char text[NUMBER_TEXT_BYTES])
{
    char *end = std::to_chars(text, text + NUMBER_TEXT_BYTES - 1, value).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}

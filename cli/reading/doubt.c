#include "reading/doubt.h"

#include "base/text.h"

bool doubt(bool as_is, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!as_is)
        return FAIL(error, EXIT_DATA, "%s, or give --as-is if the data is meant so", message);
    note("taken as it is, though %s", message);
    return true;
}

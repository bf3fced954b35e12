/* What every part of the command shares: its limits, exit codes and way of failing. */
#ifndef CLI_BASE_COMMON_H
#define CLI_BASE_COMMON_H

#include <glib.h>
#include <ica/ica.h>

/* The library's own limit. It holds for a file, and again once
 * categories have become dummies. */
constexpr int MAX_COLUMNS = 1'000'000;

/* More than there are countries; a column with more holds labels. */
constexpr int MAX_CATEGORIES = 256;

/* Twice the 32,767 characters of a cell in Excel. */
constexpr int MAX_CELL_BYTES = 65536;

/* Room for "mmol/L" or "°C", and for the 8 bytes that EDF allows. */
constexpr int UNIT_BYTES = 12;

/* A GError's code is the exit code that it leads to. */
enum { EXIT_COMPUTATION = 1, EXIT_USAGE = 2, EXIT_DATA = 3, EXIT_FILE = 4 };

/* Sets the error and gives false, so that a function can `return FAIL(...)`. */
#define FAIL(error, code, ...)                                                                     \
    (g_set_error(error, g_quark_from_static_string("ica"), code, __VA_ARGS__), false)

/* Passes on how a call to the library ended. */
static inline bool succeeded(const ica_ctx *ctx, ica_status status, GError **error)
{
    switch (status) {
    case ICA_OK:
        return true;
    case ICA_ERR_ARGUMENT:
    case ICA_ERR_OPTION:
        return FAIL(error, EXIT_USAGE, "%s", ica_ctx_message(ctx));
    case ICA_ERR_DATA:
    case ICA_ERR_FORMAT:
    case ICA_ERR_VERSION:
        return FAIL(error, EXIT_DATA, "%s", ica_ctx_message(ctx));
    case ICA_ERR_IO:
        return FAIL(error, EXIT_FILE, "%s", ica_ctx_message(ctx));
    default:
        return FAIL(error, EXIT_COMPUTATION, "%s", ica_ctx_message(ctx));
    }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ica_ctx, ica_ctx_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ica_data, ica_data_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ica_model, ica_model_free)

#endif

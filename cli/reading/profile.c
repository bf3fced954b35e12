#include "reading/profile.h"

#include <string.h>

/* The cells that most rows have; of two counts that are equally common, the later. */
static guint usual_width(const cli_sample *sample)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(nullptr, nullptr);
    guint width = 0, most = 0;
    for (guint row = 0; row < sample->rows->len; row++) {
        guint cells = sample_row_at(sample, row)->cells->len;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(cells))) + 1;
        g_hash_table_insert(counts, GUINT_TO_POINTER(cells), GUINT_TO_POINTER(count));
        if (count >= most) {
            most = count;
            width = cells;
        }
    }
    return width;
}

cell_kind usual_kind(const cli_sample *sample, guint first_row, guint column)
{
    guint counts[CELL_KINDS] = {}, filled = 0;
    for (guint row = first_row; row < sample->rows->len; row++) {
        const char *text = sample_cell(sample, row, column);
        counts[cell_kind_of(text)]++;
        filled += *text != '\0';
    }
    guint numbers = counts[CELL_NUMBER] + counts[CELL_AMOUNT];
    if (filled == 0)
        return CELL_MISSING;
    if (counts[CELL_TEXT] > numbers || (numbers == 0 && counts[CELL_NONE] > 0))
        return CELL_TEXT;
    return counts[CELL_AMOUNT] > counts[CELL_NUMBER] ? CELL_AMOUNT : CELL_NUMBER;
}

void profile_take(cli_profile *profile, const cli_sample *sample)
{
    profile_clear(profile);
    *profile = (cli_profile){.sample = sample,
                             .kinds = g_array_new(FALSE, FALSE, sizeof(cell_kind)),
                             .cells = usual_width(sample)};
    for (guint column = 0; column < profile->cells; column++) {
        cell_kind kind = usual_kind(sample, sample->rows->len / 2, column);
        g_array_append_val(profile->kinds, kind);
        profile->used_columns += kind != CELL_MISSING;
        profile->numeric_columns += profile_is_numeric(profile, column);
        if (kind != CELL_MISSING)
            profile->width = column + 1;
    }
}

void profile_clear(cli_profile *profile)
{
    g_clear_pointer(&profile->kinds, g_array_unref);
}

bool profile_is_numeric(const cli_profile *profile, guint column)
{
    cell_kind kind = column < profile->kinds->len ? g_array_index(profile->kinds, cell_kind, column)
                                                  : CELL_MISSING;
    return kind == CELL_NUMBER || kind == CELL_AMOUNT;
}

row_match profile_match_cells(const cli_profile *profile, const GPtrArray *cells)
{
    row_match match = {};
    for (guint column = 0; column < MIN(profile->width, cells->len); column++) {
        const char *text = cells->pdata[column];
        match.filled += *text != '\0';
        cell_kind kind = profile_is_numeric(profile, column) ? cell_kind_of(text) : CELL_MISSING;
        match.dashes += kind == CELL_NONE;
        /* A lone 5% above bare numbers is a name, but $5 is how a column of money begins. */
        if (kind == CELL_NUMBER || kind == g_array_index(profile->kinds, cell_kind, column) ||
            (kind == CELL_AMOUNT && cell_is_money(text)))
            match.fits += kind == CELL_NUMBER || kind == CELL_AMOUNT;
        else
            match.misfits += kind == CELL_TEXT || kind == CELL_AMOUNT;
    }
    bool all_but_index =
        match.filled > 0 && match.filled + 1 == profile->used_columns && !*(char *)cells->pdata[0];
    match.spans =
        cells->len >= profile->width && (2 * match.filled > profile->used_columns || all_but_index);
    return match;
}

static bool recurs(const cli_sample *sample, guint row, guint column)
{
    for (guint later = row + 1; later < sample->rows->len; later++)
        if (strcmp(sample_cell(sample, later, column), sample_cell(sample, row, column)) == 0)
            return true;
    return false;
}

row_match profile_match_row(const cli_profile *profile, guint row)
{
    const cli_sample *sample = profile->sample;
    row_match match = profile_match_cells(profile, sample_row_at(sample, row)->cells);
    for (guint column = 0; profile->numeric_columns == 0 && column < profile->width; column++)
        if (cell_kind_of(sample_cell(sample, row, column)) != CELL_MISSING)
            ++*(recurs(sample, row, column) ? &match.fits : &match.misfits);
    return match;
}

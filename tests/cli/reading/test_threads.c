#include "read_as_text.h"
#include "support.h"

/* Enough for four parts. */
constexpr int ROWS = 30000;

/* Each third of the rows brings a new category, and some lines are blank. */
static GString *long_table(const char *remark)
{
    static const char *const seasons[] = {"spring", "Autumn", "winter"};
    GString *table = g_string_new("remark,season,a,b\r\n");
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(table, "%s,%s,%d.5,%d\r\n%s", remark, seasons[row * 3 / ROWS],
                               row * 7 % 1000, row % 13, row % 1000 == 999 ? "\r\n" : "");
    return table;
}

static void check_on_all_threads(GString *table, bool drop, const char *ending)
{
    read_flags flags = {.ignore = "remark", .drop = drop, .threads = 1};
    g_autofree char *alone = read_as_text(table->str, table->len, flags);
    assert_non_null(strstr(alone + MAX((int)strlen(alone) - 150, 0), ending));
    for (flags.threads = 2; flags.threads <= 4; flags.threads++) {
        g_autofree char *together = read_as_text(table->str, table->len, flags);
        assert_true(strcmp(together, alone) == 0);
    }
    g_string_free(table, TRUE);
}

static const char plain[] = "a remark without quotes";

TEST(threads_change_no_row)
{
    check_on_all_threads(g_string_append(long_table(plain), "x,AUTUMN,,2"), true,
                         "| 0 0 1 993.5 8 | 0 1 0 nan 2");
}

TEST(a_cut_inside_a_quoted_cell_does_no_harm)
{
    check_on_all_threads(long_table("\"\nx,spring,1,2\nx,spring,3,4\nx,spring,5,6\n\""), false,
                         "| 0 0 1 986.5 7 | 0 0 1 993.5 8");
}

TEST(threads_change_no_message)
{
    check_on_all_threads(g_string_append(long_table(plain), "x,winter,1,2O"), false,
                         "line 30032, column \"b\": \"2O\" is not a number");
    check_on_all_threads(g_string_append(long_table(plain), "x,winter,,2"), false,
                         "line 30032, column \"a\": the value is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(threads_change_no_row),
        LISTED(a_cut_inside_a_quoted_cell_does_no_harm),
        LISTED(threads_change_no_message),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

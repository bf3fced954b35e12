#include "read_as_text.h"
#include "support.h"

#include "base/number.h"

typedef struct example {
    const char *what, *table, *expected;
    read_flags flags;
} example;

#define EXAMPLE(what_, table_, expected_, ...)                                                     \
    {                                                                                              \
        .what = (what_), .table = (table_), .expected = (expected_), .flags = { __VA_ARGS__ }      \
    }

/* An expected error need only be a part of the message. */
static void check(const example *examples, size_t count, bool errors)
{
    for (const example *next = examples; next < examples + count; next++) {
        g_autofree char *result = read_as_text(next->table, strlen(next->table), next->flags);
        if (errors ? !g_str_has_prefix(result, "error: ") || !strstr(result, next->expected)
                   : strcmp(result, next->expected) != 0)
            fail_msg("%s:\n     got %.300s\nexpected %s", next->what, result, next->expected);
    }
}

#define NAMES "rain,shop,sales"
#define ROWS "0.5,No,1200\n-2,Yes,30\n4,Yes,7.25\n1,No,8\n"
#define VALUES "| 0.5 0 1200 | -2 1 30 | 4 1 7.25 | 1 0 8"
#define EIGHT(rows) rows rows rows rows rows rows rows rows
#define SAME(what, table) EXAMPLE(what, table, "rain shop=Yes sales " VALUES, 0)

TEST(every_way_to_save_a_table_gives_the_same_rows)
{
    static const example examples[] = {
        SAME("clean", NAMES "\n" ROWS),
        SAME("CR LF", NAMES "\r\n0.5,No,1200\r\n-2,Yes,30\r\n4,Yes,7.25\r\n1,No,8\r\n"),
        SAME("CR", NAMES "\r0.5,No,1200\r-2,Yes,30\r4,Yes,7.25\r1,No,8\r"),
        SAME("mixed ends, none last", NAMES "\r\n0.5,No,1200\n-2,Yes,30\r4,Yes,7.25\n1,No,8"),
        SAME("byte-order mark", "\ufeff\"rain\",shop,sales\n" ROWS),
        SAME("tabs", "rain\tshop\tsales\n0.5\tNo\t1200\n-2\tYes\t30\n4\tYes\t7.25\n1\tNo\t8\n"),
        SAME("bars", "rain|shop|sales\n0.5|No|1200\n-2|Yes|30\n4|Yes|7.25\n1|No|8\n"),
        SAME("aligned", " rain shop sales\n 0.5  No  1200\n  -2 Yes  30 \n4 Yes 7.25\n1 No 8\n"),
        SAME("semicolons", "rain;shop;sales\n0.5;No;1200\n-2;Yes;30\n4;Yes;7.25\n1;No;8\n"),
        SAME("decimal commas", "rain;shop;sales\n0,5;No;1200\n-2,0;Yes;30\n4;Yes;7,25\n1;No;8\n"),
        SAME("thousands points", "rain;shop;sales\n0,5;No;1.200\n-2;Yes;30\n4;Yes;7,25\n1;No;8\n"),
        SAME("thousands spaces",
             "rain;shop;sales\n0,5;No;1\u00a0200\n\u22122;Yes;30\n4;Yes;7,25\n1;No;8\n"),
        SAME("thousands commas", NAMES "\n0.5,No,\"1,200\"\n-2,Yes,30\n4,Yes,7.25\n1,No,8\n"),
        SAME("quoted decimal commas",
             NAMES "\n\"0,5\",No,1200\n-2,Yes,30\n4,Yes,\"7,25\"\n1,No,8\n"),
        SAME("notations", NAMES "\n.5,No,1.2E+03\n-2.,Yes,+30\n4.0,Yes,725e-2\n01,No,8\n"),
        SAME("spaces",
             " rain , \"shop \", sales\n0.5, No ,\" 1200 \"\n-2,Yes,30\n4,Yes,7.25\n1,No,8\n"),
        SAME("letter case", NAMES "\n0.5,No,1200\n-2,Yes,30\n4,YES,7.25\n1,no,8\n"),
        SAME("a full stop", NAMES "\n0.5,No,1200\n-2,Yes,30\n4,Yes.,7.25\n1,No,8\n"),
        SAME("empty rows",
             "\n" NAMES "\n\n0.5,No,1200\n  \n,,\n-2,Yes,30\n4,Yes,7.25\n1,No,8\n,,\n"),
        SAME("empty edges", "," NAMES ",\n,0.5,No,1200,\n,-2,Yes,30,\n,4,Yes,7.25,\n,1,No,8,\n"),
        SAME("separator after rows only",
             NAMES "\n0.5,No,1200,\n-2,Yes,30,\n4,Yes,7.25,\n1,No,8,\n"),
        SAME("title", "Sales in 2024\n\n" NAMES "\n" ROWS),
        SAME("title with a comma", "Sales, by day\n" NAMES "\n" ROWS),
        SAME("title with separators", "Sales,,\n,,\n" NAMES "\n" ROWS),
        SAME("export details", "Exported,2024-05-01,\nYear,2024,\n\n" NAMES "\n" ROWS),
        SAME("NumPy", "# " NAMES "\n" ROWS),
        SAME("a hash on the names", "#" NAMES "\n" ROWS),
        SAME("NumPy with commas in the names alone",
             "# " NAMES "\n0.5 No 1200\n-2 Yes 30\n4 Yes 7.25\n1 No 8\n"),
        SAME("comments above", "# logger 2.1\n# site: A, room: \"2, rate: 10\n#\n" NAMES "\n" ROWS),
        SAME("comments among the rows", NAMES
             "\n# mm\n0.5,No,1200\n#7,No,1\n-2,Yes,30\n% a, b\n4,Yes,7.25\n// c\n1,No,8\n# end"),
        SAME("footer", NAMES "\n" ROWS "\nSource: own survey\n"),
        SAME("footer with separators",
             NAMES "\n" ROWS ",,\n\"Notes: a, b\",,\n* provisional,,\n,,\n"),
        SAME("a count of rows", NAMES "\n" ROWS "(4 rows)\n"),
        SAME("pandas' index", "," NAMES "\n7,0.5,No,1200\n2,-2,Yes,30\n9,4,Yes,7.25\n2,1,No,8\n"),
        SAME("an index saved twice",
             ",Unnamed: 0," NAMES "\n0,1,0.5,No,1200\n1,4,-2,Yes,30\n2,5,4,Yes,7.25\n3,9,1,No,8\n"),
        SAME("R's write.table", "\"rain\" \"shop\" \"sales\"\n\"7\" 0.5 \"No\" 1200\n\"2\" -2 "
                                "\"Yes\" 30\n\"3\" 4 \"Yes\" 7.25\n\"9\" 1 \"No\" 8\n"),
        SAME("R's names, unquoted", NAMES "\nw,0.5,No,1200\nx,-2,Yes,30\ny,4,Yes,7.25\nz,1,No,8\n"),
        SAME("pandas' to_string",
             "  rain shop sales\n0 0.5 No 1200\n1 -2 Yes 30\n2 4 Yes 7.25\n3 1 No 8\n"),
        SAME("percentages and money",
             NAMES "\n0.5%,No,\"$1,200\"\n-2%,Yes,$30\n4 %,Yes,$7.25\n1%,No,8\n"),
        SAME("accounts", NAMES "\n$0.50,No,1200\n($2.00),Yes,30\n4,Yes,7.25\n1,No,8\n"),
        SAME("euros", "rain;shop;sales\n0,5 °C;No;1.200 €\n-2,0 °C;Yes;30 €\n4,0 °C;Yes;7,25 €\n1 "
                      "°C;No;8 €\n"),
        EXAMPLE("a chosen footer", NAMES "\n" ROWS "3,No,1245\n\n", "rain shop=Yes sales " VALUES,
                .footer_lines = 1),
        EXAMPLE("a chosen comment", "# " NAMES "\n# mm,,EUR\n" ROWS, "rain shop=Yes sales " VALUES,
                .header_line = 1),
        SAME("separator hint", "sep=,\n" NAMES "\n" ROWS),
        EXAMPLE("units", NAMES "\nmm,,EUR\n" ROWS, "rain shop=Yes sales " VALUES, .header_line = 1),
        EXAMPLE("no header", ROWS, "column 1 column 2=Yes column 3 " VALUES, 0),
        EXAMPLE("title and no header", "Sales\n" ROWS, "column 1 column 2=Yes column 3 " VALUES, 0),
    };
    check(examples, G_N_ELEMENTS(examples), false);
}

TEST(columns_become_what_their_cells_and_the_flags_say)
{
    static const example examples[] = {
        EXAMPLE("words keep their order", "d,x\nTue,1\nMon,2\nWed,3\nTue,5\nMon,0\n",
                "d=Tue d=Mon d=Wed x | 1 0 0 1 | 0 1 0 2 | 0 0 1 3 | 1 0 0 5 | 0 1 0 0", 0),
        EXAMPLE("numbers rise", "d,x\n10,1\n2,2\n1,3\n2.0,5\n",
                "d=1 d=2 d=10 x | 0 0 1 1 | 0 1 0 2 | 1 0 0 3 | 0 1 0 5", .categorical = "D"),
        EXAMPLE("words alone", "a,b\nYes,No\nNo,No\nYes,Yes\n", "a=Yes b=Yes | 1 0 | 0 0 | 1 1", 0),
        EXAMPLE("words alone, no header", "Yes,No\nNo,No\nYes,Yes\nNo,Yes\n",
                "column 1=Yes column 2=Yes | 1 0 | 0 0 | 1 1 | 0 1", 0),
        EXAMPLE("quotes in ignored text", "n,a,b\n12\" pipe,1,2\n\"two\nlines, \"\"x\"\"\",3,5\n",
                "a b | 1 2 | 3 5", .ignore = "n"),
        EXAMPLE("a name with a comma", "\"a, b\",c,d\n1,2,4\n3,5,1\n", "c d | 2 4 | 5 1",
                .ignore = "A,  B"),
        EXAMPLE("numbers and ranges", "a,b,c,d,e\n1,2,4,8,9\n3,5,1,0,7\n", "b e | 2 9 | 5 7",
                .ignore = "1, 3-4"),
        EXAMPLE("names that differ in case", "t,T,u\n1,2,4\n3,5,1\n", "t u | 1 4 | 3 1",
                .ignore = "T"),
        EXAMPLE("numeric names", "850,852,854\n1,2,4\n3,5,1\n", "850 852 854 | 1 2 4 | 3 5 1",
                .header_line = 1),
        EXAMPLE("missing cells", "a,b\n1,\nNA,Yes\n3,No\ninf,No\n",
                "a b=Yes | 1 nan | nan 1 | 3 0 | nan 0", .drop = true),
        EXAMPLE("a missing cell in the first row", ",,3\n4,5,7\n8,2,1\n",
                "column 1 column 2 column 3 | nan nan 3 | 4 5 7 | 8 2 1", .drop = true),
        EXAMPLE("other marks", "a,b\n1,?\n#DIV/0!,2\n.,3\n-,4\n5,None\n6,7\n",
                "a b | 1 nan | nan 2 | nan 3 | nan 4 | 5 nan | 6 7", .drop = true),
        EXAMPLE("none among words", "a,b\nNone,1\nSome,2\n?,4\nNone,3\nSome,1\n",
                "a=Some b | 0 1 | 1 2 | nan 4 | 0 3 | 1 1", .drop = true),
        EXAMPLE("a mark in any spelling", "a,b\n-999.0,1\n2,-999\n4,3\n",
                "a b | nan 1 | 2 nan | 4 3", .na = "-999", .drop = true),
        EXAMPLE("a mark in most rows", "a,b\nlost,1\n2,7\nLOST,3\nlost,2\n",
                "a b | nan 1 | 2 7 | nan 3 | nan 2", .na = "lost", .drop = true),
        EXAMPLE("a code taken as it is", "a,b\n1,2\n3,-999\n", "a b | 1 2 | 3 -999", .as_is = true),
        EXAMPLE("genotypes", "g,b\nAA,1\nAa,2\naa,4\nAa,3\n",
                "g=AA g=Aa g=aa b | 1 0 0 1 | 0 1 0 2 | 0 0 1 4 | 0 1 0 3", 0),
        EXAMPLE("case kept", "e,b\nCo,1\nCO,2\nCo,4\n", "e=CO b | 0 1 | 1 2 | 0 4",
                .rule = CASE_KEEP),
        EXAMPLE("case ignored", "g,b\nAA,1\naa,2\nBB,4\n", "g=BB b | 0 1 | 0 2 | 1 4",
                .rule = CASE_IGNORE),
        EXAMPLE("labels with a hash", "n,b\n#1,1\n#2,2\n#1,4\n", "n=#2 b | 0 1 | 1 2 | 0 4", 0),
        EXAMPLE("a category called Average", "r,b\nAverage,1\nGood,2\nAverage,4\n",
                "r=Good b | 0 1 | 1 2 | 0 4", 0),
        EXAMPLE("a last row with a label alone", "n,a,b\nx,1,2\ny,3,5\nz,,\n",
                "a b | 1 2 | 3 5 | nan nan", .ignore = "n", .drop = true),
        EXAMPLE("a variable without a name", ",b\n1.5,2\n-3,5\n0.2,1\n",
                "column 1 b | 1.5 2 | -3 5 | 0.2 1", 0),
        EXAMPLE("three decimals", "a,b\n1.234,2.125\n5.375,6.125\n",
                "a b | 1.234 2.125 | 5.375 6.125", 0),
        EXAMPLE("a chosen mark", "a;b\n1.234;2\n5;6\n", "a b | 1234 2 | 5 6",
                .mark = DECIMAL_COMMA),
        EXAMPLE("another encoding", "\xe9t\xe9,b\n1,2\n3,5\n", "été b | 1 2 | 3 5",
                .encoding = "windows-1252"),
    };
    check(examples, G_N_ELEMENTS(examples), false);
}

TEST(a_doubtful_table_is_refused_with_the_line_and_the_cause)
{
    static const example examples[] = {
        EXAMPLE("typo", NAMES "\n" ROWS "1,No,8o\n", "line 6, column \"sales\": \"8o\" is not a",
                0),
        EXAMPLE("typo first", NAMES "\nO.5,No,1\n" ROWS, "line 2, column \"rain\": \"O.5\"", 0),
        EXAMPLE("typo in two rows", "a,b\n1,2\n3,x\n", "line 3, column \"b\": \"x\"", 0),
        EXAMPLE("typo, no header", "1,x,2\n3,4,9\n6,7,1\n", "line 1 may hold names or values", 0),
        EXAMPLE("lines in a cell", "n,a\r\n\"x\r\ny\",1\r\n\r\nz,2\r\nz,!\r\n",
                "line 6, column \"a\"", .ignore = "n"),
        EXAMPLE("number among words", NAMES "\n" ROWS "1,0,8\n", "line 6, column \"shop\": \"0\"",
                0),
        EXAMPLE("empty cell", NAMES "\n" ROWS ",No,8\n", "line 6, column \"rain\": the value is",
                0),
        EXAMPLE("empty column", "a,b\n1,\n2,\n", "column \"b\" has no values", .drop = true),
        EXAMPLE("short row", NAMES "\n" ROWS "1,No\n", "line 6 has 2 of the table's 3 cells", 0),
        EXAMPLE("long row", NAMES "\n" ROWS "1,No,8,5\n", "line 6: cell 4, \"5\", lies outside", 0),
        EXAMPLE("short header", "a,b,c\n1,2,4,3\n5,6,1,1\n9,1,1,2\n", "line 1 has 3 names for 4",
                0),
        EXAMPLE("commas for both", "a,b\n1,5,2,5\n3,0,1,2\n4,1,0,7\n", "line 1 has 2 names for 4",
                0),
        EXAMPLE("wavelengths", "1.1,2,4,5,7,8,9.5\n3,5,1,2,2,2,2\n", "line 1 may hold names", 0),
        EXAMPLE("open quote", NAMES "\n" ROWS "1,\"No,8\n" ROWS, "line 6: cell 2 opens a quote", 0),
        EXAMPLE("1.234", "a;b\n1;2\n1.234;6\n", "line 3, column \"a\": \"1.234\" may have", 0),
        EXAMPLE("1,234", "a\tb\n1\t2\n1,234\t6\n", "line 3, column \"a\": \"1,234\" may have", 0),
        EXAMPLE("both marks", "a;b\n1,5;2,5\n1.5;6\n", "line 3, column \"a\": \"1.5\" has another",
                0),
        EXAMPLE("units", NAMES "\nmm,,EUR\n" ROWS, "lines 1 and 2 both hold names", 0),
        EXAMPLE("years", "2020,2021,2022\n1,2,4\n3,5,1\n", "line 1 may hold names or values", 0),
        EXAMPLE("dates", "day,a\n1/2/2024,1\n1/2/2024,2\n",
                "holds dates or times; add --ignore day", 0),
        EXAMPLE("labels and dates", "a,who,the day\n1,Al,3 Jan\n2,Bo,3 Jan\n4,Cy,4 Jan\n",
                "add --ignore who,3 ", 0),
        EXAMPLE("a fraction among percentages", "a,b\n1,5%\n2,0.5\n4,7%\n",
                "line 3, column \"b\": \"0.5\" has another unit", 0),
        EXAMPLE("a percentage among numbers", "a,b\n1,5\n2,6%\n4,7\n", "\"6%\" has another unit",
                0),
        EXAMPLE("two currencies", "a,b\n1,$5\n2,€6\n4,$7\n", "\"€6\" has another unit", 0),
        EXAMPLE("two units", "a,b\n1,1.5 kg\n2,600 g\n4,2.5 kg\n", "\"600 g\" has another unit", 0),
        EXAMPLE("a last row cut short", "n,a,b\nx,1,2\nx,3,5\nx,4\n", "line 4 has 2 of", 0),
        EXAMPLE("a typo that starts the last row", NAMES "\n" ROWS "O.5,No,1\n", "\"O.5\" is not a",
                0),
        EXAMPLE("totals", "a,b\n1,2\n3,1\n1,1\n2,2\n5,1\n1,1\n2,4\n15,12\n", "holds the totals", 0),
        EXAMPLE("equal names", "a,b,a\n1,2,4\n3,5,1\n", "more than one column \"a\"", 0),
        EXAMPLE("unknown name", NAMES "\n" ROWS, "no column \"snow\"; it has rain, shop, sales",
                .ignore = "snow"),
        EXAMPLE("negative weight", NAMES "\n" ROWS, "line 3, column \"rain\": \"-2\" is a negative",
                .weights = "rain"),
        EXAMPLE("not UTF-8", "\xe9t\xe9,b\n1,2\n3,5\n", "line 1: the name of column 1 is not", 0),
        EXAMPLE("header alone", NAMES "\n", "no rows below the header", 0),
        EXAMPLE("blank", "\n \n", "no rows", 0),
        EXAMPLE("empty", "", "the file is empty", 0),
        EXAMPLE("a bound", "a,b\n1,0.7\n2,<0.5\n4,0.9\n", "\"<0.5\" is not a number", 0),
        EXAMPLE("1.025 among hundreds", "a\tb\n947\t748\n614\t1.025\n", "--decimal", 0),
        EXAMPLE("1.234 throughout", "a\tb\n1.234\t2.125\n5.375\t6.125\n", "--decimal", 0),
        EXAMPLE("a sign at the end", "a,b\n1,1.5-\n2,2.5-\n4,0.5-\n", "\"b\" holds labels", 0),
        EXAMPLE("units and dashes", NAMES "\nmm,,-\n" ROWS, "lines 1 and 2 both hold names", 0),
        EXAMPLE("means", "a,b\n" EIGHT("1.2,2\n3,5.2\n") "2.1,3.6\n",
                "means of the others; add --footer 1", 0),
        EXAMPLE("a label at the end", "a,b,n\n1,2,x\n3,5,y\n2,3,Mean\n", "\"Mean\"; add --footer 1",
                .ignore = "n"),
        EXAMPLE("-998", "a,b\n1,20\n3,-998\n" EIGHT("4,5\n"), "--na -998 ", 0),
        EXAMPLE("the same with commas", "a,b\n947,748\n614,1.025\n", "--decimal", 0),
        EXAMPLE("falling wavelengths", "4000,3998,3996\n1,2,4\n3,5,1\n", "counts downwards", 0),
        EXAMPLE("wavelengths above a slope", "9,10,11,12,13,14,15\n1,2,4,5,7,8,9.5\n",
                "counts upwards", 0),
        EXAMPLE("numbers for names", "107,301,215\n" EIGHT("1,2,4\n3,5,1\n"), "lies far from", 0),
    };
    check(examples, G_N_ELEMENTS(examples), true);
}

TEST(what_is_seldom_meant_as_data_is_refused_with_the_flag_that_settles_it)
{
    static const example examples[] = {
        EXAMPLE("a total and a mean", "n,a,b\nx,1,2\ny,3,5\nTotal,4,7\nMean,2,3.5\n\nSource: us\n",
                "\"Total\"; add --footer 3", .ignore = "n"),
        EXAMPLE("a label among numbers", "a,b\n1,2\n3,5\n8,1\nGrand total,8\n", "add --footer 1",
                0),
        EXAMPLE("a total on top", "n,a,b\nTOTAL,4,7\nx,1,2\ny,3,5\n", "line 2 is labelled",
                .ignore = "n"),
        EXAMPLE("subtotals", "a,b\n1.5,20\n3,50\n4.5,70\n" EIGHT("1,2\n3,5\n"),
                "row 3 of the values", 0),
        EXAMPLE("-999", "a,b\n1,2000\n3,-999\n4,5\n", "--na -999 ", 0),
        EXAMPLE("9999.9", "a,b\n" EIGHT("1,2\n3,5\n") "9999.9,1\n", "--na 9999.9 ", 0),
        EXAMPLE("99", "a,b\n" EIGHT("1,2\n3,5\n") "99,1\n", "--na 99 ", 0),
        EXAMPLE("a second code", "a,b\n" EIGHT("1,2\n3,5\n") "-999,1e20\n", "--na 1e+20 ",
                .na = "-999"),
        EXAMPLE("compact dates", "d,b\n" EIGHT("20240131,2\n20231201,5\n"),
                "dates or times; add --ignore d,", 0),
        EXAMPLE("identifiers", "shop_id,b\n" EIGHT("17,2\n4,5\n"),
                "identifiers; add --ignore shop_id", 0),
        EXAMPLE("short codes", "e,b\nCo,1\nCO,2\nNi,4\nCo,3\nNi,1\n",
                "\"Co\" and \"CO\", which may", 0),
    };
    check(examples, G_N_ELEMENTS(examples), true);
}

TEST(numbers_of_every_length_are_rounded_as_strtod_rounds_them)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) table = g_string_new("x\n");
    g_autoptr(GString) expected = g_string_new("x");
    for (int row = 0; row < 20000; row++) {
        char text[NUMBER_TEXT_BYTES];
        double size = pow(10, g_rand_int_range(random, -3, 9));
        (void)snprintf(text, sizeof text, "%.*f", row % 18,
                       size * g_rand_double_range(random, -1, 1));
        g_string_append_printf(table, "%s\n", text);
        number_to_text(strtod(text, nullptr), text);
        g_string_append_printf(expected, " | %s", text);
    }
    for (decimal_mark mark = DECIMAL_POINT; mark <= DECIMAL_COMMA; mark++) {
        g_strdelimit(table->str, ".", mark == DECIMAL_POINT ? '.' : ',');
        read_flags flags = {.separator = ';', .mark = mark};
        check(&(example){"a column of numbers", table->str, expected->str, flags}, 1, false);
    }
}

/* `head`, then `count` pieces made from a number by `format`, then a line end. */
static void check_limit(const char *head, const char *format, int count, const char *refusal)
{
    g_autoptr(GString) table = g_string_new(head);
    for (int i = 0; i < count; i++)
        g_string_append_printf(table, format, i);
    read_flags flags = {.categorical = "1", .header_line = -1};
    g_autofree char *at_limit = read_as_text(table->str, table->len, flags);
    assert_false(g_str_has_prefix(at_limit, "error: "));
    g_string_append_printf(table, format, count);
    check(&(example){"past the limit", table->str, refusal, flags}, 1, true);
}

TEST(input_is_read_up_to_each_limit_and_refused_past_it)
{
    check_limit("0", ",%d", MAX_COLUMNS - 1, "line 1 has more than the limit of 1000000 columns");
    check_limit("", "%d,1\n", MAX_CATEGORIES, "line 257, column \"column 1\": \"256\" is past");
    check_limit("", "x%07d", MAX_CELL_BYTES / 8, "line 1: cell 1 is longer than the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_way_to_save_a_table_gives_the_same_rows),
        LISTED(columns_become_what_their_cells_and_the_flags_say),
        LISTED(a_doubtful_table_is_refused_with_the_line_and_the_cause),
        LISTED(what_is_seldom_meant_as_data_is_refused_with_the_flag_that_settles_it),
        LISTED(numbers_of_every_length_are_rounded_as_strtod_rounds_them),
        LISTED(input_is_read_up_to_each_limit_and_refused_past_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "support.h"

static void fail_at(const char *file, int line)
{
    if (*description())
        print_error("in the case: %s\n", description());
    _fail(file, line);
}

void check_status(ica_status status, ica_status expected, const char *words, const char *file,
                  int line)
{
    const char *message = ica_ctx_message(context());
    if (status == expected && strstr(message, words))
        return;
    print_error("got %s \"%s\", not %s \"%s\"\n", ica_status_name(status), message,
                ica_status_name(expected), words);
    fail_at(file, line);
}

void check_range(double value, double least, double most, const char *name, const char *file,
                 int line)
{
    if (value >= least && value <= most)
        return;
    print_error("%s is %.12g, outside [%.12g, %.12g]\n", name, value, least, most);
    fail_at(file, line);
}

void check_matrix(matrix value, matrix expected, double tolerance, const char *name,
                  const char *file, int line)
{
    if (value.rows != expected.rows || value.cols != expected.cols) {
        print_error("%s is %d by %d, not %d by %d\n", name, (int)value.rows, (int)value.cols,
                    (int)expected.rows, (int)expected.cols);
        fail_at(file, line);
    }
    value = copy_of(value);
    expected = copy_of(expected);
    FOR_CELLS (value, i, j) {
        if (fabs(*at(value, i, j) - *at(expected, i, j)) <= tolerance)
            continue;
        print_error("%s[%d, %d] is %.17g, not within %g of %.17g\n", name, (int)i, (int)j,
                    *at(value, i, j), tolerance, *at(expected, i, j));
        fail_at(file, line);
    }
}

void check_flags(const ica_model *model, uint32_t expected, const char *file, int line)
{
    uint32_t wrong = ica_model_flags(model) ^ expected;
    for (uint32_t flag = 1; flag; flag <<= 1)
        if (wrong & flag)
            print_error("%s is %s\n", ica_flag_name(flag), expected & flag ? "missing" : "raised");
    if (wrong)
        fail_at(file, line);
}

static void check_array(const ica_model *model, const ica_model *expected, const char *name,
                        double tolerance, const char *file, int line)
{
    for (int64_t cluster = 0; cluster < ica_model_clusters(expected); cluster++) {
        matrix array = array_of(expected, cluster, name);
        check_matrix(array_of(model, cluster, name), array, tolerance * max_abs(array), name, file,
                     line);
    }
}

void check_models(const ica_model *model, const ica_model *expected, double tolerance,
                  const char *file, int line)
{
    static const char *const results[] = {"size",
                                          "center",
                                          "unmixing",
                                          "mixing",
                                          "explained_variance",
                                          "criteria_center",
                                          "criteria_unmixing",
                                          "criteria_mixing",
                                          "singular_values",
                                          "coefficients",
                                          "kurtosis",
                                          "objective",
                                          "fuzziness",
                                          "bic",
                                          "r2"};
    double clusters = (double)ica_model_clusters(expected);
    check_range((double)ica_model_clusters(model), clusters, clusters, "clusters", file, line);
    if (tolerance == 0)
        for (int64_t i = 0; ica_array_at(i); i++)
            check_array(model, expected, ica_array_at(i)->name, 0, file, line);
    else
        for (int i = 0; i < COUNT(results); i++)
            check_array(model, expected, results[i], tolerance, file, line);
}

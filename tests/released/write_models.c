/* Saves a model of every recipe, with its answers, into the folder given. Run once for each format,
 * by the release that brings it in. */
#include "answers.h"

#include <inttypes.h>
#include <stdio.h>

enum { ROWS_FITTED = 600, ROWS_ASKED = 3 };

static void write_answer(FILE *file, const char *name, int64_t cluster, matrix answer)
{
    fprintf(file, "%s %" PRId64 " %" PRId64 " %" PRId64, name, cluster, answer.rows, answer.cols);
    FOR_CELLS (answer, i, j)
        fprintf(file, " %.17g", *at(answer, i, j));
    fputc('\n', file);
}

static void write_if_present(FILE *file, const ica_model *model, int64_t cluster, const char *name,
                             matrix x, matrix y)
{
    matrix answer = answer_of(model, cluster, name, x, y);
    if (answer.rows * answer.cols > 0)
        write_answer(file, name, cluster, answer);
}

static void write_model(const char *folder, const recipe *plan)
{
    planted data = plan->plant(1, ROWS_FITTED);
    const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
    char name[64] = "", path[4096];
    for (size_t from = 0, to = 0; plan->name[from]; from++)
        if (!strchr(" +", plan->name[from]))
            name[to++] = plan->name[from];
        else if (name[to - 1] != '_')
            name[to++] = '_';
    snprintf(path, sizeof path, "%s/%s.ica", folder, name);
    assert_ok(ica_model_save(context(), model, path));

    snprintf(path, sizeof path, "%s/%s.txt", folder, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    matrix x = rows_of(data.x, 0, ROWS_ASKED), y = rows_of(data.y, 0, ROWS_ASKED);
    write_answer(file, "x", 0, x);
    write_answer(file, "y", 0, y);
    for (int64_t c = 0; c < ica_model_clusters(model); c++) {
        for (const char *const *application = applications; *application; application++)
            write_if_present(file, model, c, *application, x, y);
        for (int64_t i = 0; ica_array_at(i); i++)
            if (c == 0 || ica_array_at(i)->per_cluster)
                write_if_present(file, model, c, ica_array_at(i)->name, x, y);
    }
    assert_int_equal(fclose(file), 0);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: write_models FOLDER\n", stderr);
        return 2;
    }
    FOR_RECIPES (plan)
        write_model(argv[1], plan);
    return fixture_end(NULL);
}

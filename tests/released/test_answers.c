/* The folders beside this file hold models as earlier releases saved them, with the answers that
 * those releases gave. They are never regenerated. */
#include "answers.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct line {
    char name[64];
    int64_t cluster;
    matrix values;
} line;

static double read_number(FILE *file)
{
    char word[64];
    assert_int_equal(fscanf(file, "%63s", word), 1);
    return strtod(word, NULL);
}

static bool read_line(FILE *file, line *out)
{
    if (fscanf(file, "%63s", out->name) != 1)
        return false;
    out->cluster = (int64_t)read_number(file);
    int64_t rows = (int64_t)read_number(file), cols = (int64_t)read_number(file);
    out->values = cols > 0 ? zeros(rows, cols) : NONE;
    FOR_CELLS (out->values, i, j)
        *at(out->values, i, j) = read_number(file);
    return true;
}

static void check_answers(const ica_model *model, const char *model_path)
{
    char path[4096];
    snprintf(path, sizeof path, "%.*stxt", (int)(strlen(model_path) - strlen("ica")), model_path);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    line x = {0}, y = {0}, saved = {0};
    int answers = 0;
    assert_true(read_line(file, &x) && read_line(file, &y));
    for (; read_line(file, &saved); answers++) {
        describe("%s of %s", saved.name, model_path);
        assert_matrix_near(answer_of(model, saved.cluster, saved.name, x.values, y.values),
                           saved.values, 1e-12 * max_abs(saved.values));
    }
    assert_at_least(answers, 10);
    assert_int_equal(fclose(file), 0);
}

static void check_every_model(bool saved_again)
{
    glob_t found;
    assert_int_equal(glob(TEST_DIR "/format*/*.ica", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ica_model *model = NULL;
        assert_ok(ica_model_load(context(), found.gl_pathv[i], &model));
        if (saved_again) {
            int64_t size = 0;
            assert_ok(ica_model_save_buffer(context(), owned(model), NULL, 0, &size));
            void *bytes = scratch((size_t)size);
            assert_ok(ica_model_save_buffer(context(), model, bytes, size, &size));
            assert_ok(ica_model_load_buffer(context(), bytes, size, &model));
        }
        check_answers(owned(model), found.gl_pathv[i]);
    }
    globfree(&found);
}

TEST(released_models_give_the_same_answers)
{
    check_every_model(false);
}

TEST(released_models_lose_nothing_when_saved_again)
{
    check_every_model(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(released_models_give_the_same_answers),
        LISTED(released_models_lose_nothing_when_saved_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

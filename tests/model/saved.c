#include "saved.h"

#include <stdio.h>
#include <sys/stat.h>

void assert_same_bytes(bytes value, bytes expected)
{
    assert_int_equal(value.size, expected.size);
    assert_memory_equal(value.data, expected.data, expected.size);
}

bytes bytes_of(const ica_model *model)
{
    bytes file = {NULL, 0};
    assert_ok(ica_model_save_buffer(context(), model, NULL, 0, &file.size));
    file.data = scratch(file.size);
    assert_ok(ica_model_save_buffer(context(), model, file.data, file.size, &file.size));
    return file;
}

const ica_model *loaded(bytes file)
{
    ica_model *model;
    assert_ok(ica_model_load_buffer(context(), file.data, file.size, &model));
    return owned(model);
}

bytes read_file(const char *path)
{
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    bytes file = {scratch(about.st_size), about.st_size};
    FILE *stream = fopen(path, "rb");
    assert_int_equal(fread(file.data, 1, file.size, stream), file.size);
    assert_int_equal(fclose(stream), 0);
    return file;
}

void write_file(const char *path, bytes file)
{
    FILE *stream = fopen(path, "wb");
    assert_int_equal(fwrite(file.data, 1, file.size, stream), file.size);
    assert_int_equal(fclose(stream), 0);
}

const ica_model *with_names(const ica_model *model, const char *const *names, int64_t count)
{
    ica_model *named;
    assert_ok(ica_model_with_names(context(), model, names, count, &named));
    return owned(named);
}

const ica_model *with_metadata(const ica_model *model, const char *key, const void *value,
                               int64_t size)
{
    ica_model *noted;
    assert_ok(ica_model_with_metadata(context(), model, key, value, size, &noted));
    return owned(noted);
}

const ica_model *rich_model(void)
{
    static const char *const names[] = {"rain", "wärme", "", "day, of week", "A", "B"};
    planted regimes = two_distant_regimes(1, 400);
    const ica_data *data = data_of(regimes.x, regimes.y, NONE);
    set_options("degree=2 restarts=2");
    const ica_model *model = rotate(ica_fastica, data, project(ica_local_rpca, data));
    reset_options();
    return with_metadata(with_names(model, names, 6), "test.note", "one\0two", 7);
}

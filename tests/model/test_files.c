/* Saving to a path. Each test works in an empty folder of its own. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "saved.h"

static char folder[16];
static const ica_model *old_model, *new_model;

/* Counts the folder's entries, hidden ones too, and removes them if asked. */
static size_t sweep(int removing)
{
    glob_t found;
    glob("{*,.[!.]*}", GLOB_BRACE, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; removing && i < count; i++)
        assert_int_equal(remove(found.gl_pathv[i]), 0);
    globfree(&found);
    return count;
}

static int enter_folder(void **state)
{
    memcpy(folder, "files.XXXXXX", sizeof "files.XXXXXX");
    if (fixture_begin(state) || !mkdtemp(folder) || chdir(folder))
        return -1;
    old_model = fast_ica(mixture(1, 200, "LU").x);
    new_model = rich_model();
    return 0;
}

static int leave_folder(void **state)
{
    sweep(1);
    return fixture_end(state) || chdir("..") || rmdir(folder);
}

static void save(const ica_model *model, const char *path)
{
    assert_ok(ica_model_save(context(), model, path));
}

static mode_t mode_of(const char *path)
{
    struct stat about;
    assert_int_equal(lstat(path, &about), 0);
    return about.st_mode;
}

TEST(a_program_that_has_the_old_file_open_still_reads_all_of_it)
{
    bytes old = bytes_of(old_model), seen = {scratch(old.size + 1), 0};
    save(old_model, "model.ica");
    int reading = open("model.ica", O_RDONLY);
    save(new_model, "model.ica");
    seen.size = read(reading, seen.data, old.size + 1);
    close(reading);
    assert_same_bytes(seen, old);
    assert_same_bytes(read_file("model.ica"), bytes_of(new_model));
    assert_int_equal(sweep(0), 1);
}

TEST(a_write_that_fails_leaves_the_old_file_and_no_other)
{
    struct rlimit usual;
    const rlim_t sizes[] = {0, 100, bytes_of(new_model).size - 1};
    save(old_model, "model.ica");
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < COUNT(sizes); i++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizes[i], usual.rlim_max});
        ica_status status = ica_model_save(context(), new_model, "model.ica");
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_refused(status, ICA_ERR_IO, strerror(EFBIG));
        assert_same_bytes(read_file("model.ica"), bytes_of(old_model));
        assert_int_equal(sweep(0), 1);
    }
}

TEST(a_path_that_cannot_be_used_is_named_with_the_reason)
{
    ica_model *model;
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_refused(ica_model_save(context(), new_model, "absent/m.ica"), ICA_ERR_IO,
                   "absent/m.ica");
    assert_refused(ica_model_save(context(), new_model, "folder"), ICA_ERR_IO, "folder");
    assert_refused(ica_model_save(context(), new_model, ""), ICA_ERR_IO, "");
    assert_refused(ica_model_load(context(), "absent.ica", &model), ICA_ERR_IO, "absent.ica");
    assert_refused(ica_model_load(context(), "absent.ica", &model), ICA_ERR_IO, strerror(ENOENT));
    assert_refused(ica_model_load(context(), "folder", &model), ICA_ERR_IO, "folder");
    assert_null(model);
    assert_int_equal(sweep(0), 1);
}

TEST(a_new_file_follows_the_umask_and_a_private_one_stays_private)
{
    mode_t usual = umask(022);
    save(old_model, "model.ica");
    assert_int_equal(mode_of("model.ica") & 0777, 0644);
    assert_int_equal(chmod("model.ica", 0600), 0);
    save(new_model, "model.ica");
    assert_int_equal(mode_of("model.ica") & 0777, 0600);
    umask(usual);
}

TEST(saving_through_a_link_replaces_its_target)
{
    save(old_model, "target.ica");
    assert_int_equal(symlink("target.ica", "link.ica"), 0);
    save(new_model, "link.ica");
    assert_true(S_ISLNK(mode_of("link.ica")));
    assert_same_bytes(read_file("target.ica"), bytes_of(new_model));
}

TEST(what_is_not_a_regular_file_is_never_replaced)
{
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int held_open = open("pipe", O_RDWR);
    ica_model_save(context(), old_model, "pipe");
    close(held_open);
    assert_true(S_ISFIFO(mode_of("pipe")));
    assert_int_equal(sweep(0), 1);
}

TEST(the_longest_name_can_be_saved)
{
    char *name = memset(scratch(256), 'n', 255);
    save(old_model, name);
    assert_same_bytes(read_file(name), bytes_of(old_model));
}

TEST(no_descriptor_is_left_open)
{
    ica_model *model;
    int lowest_free = dup(2);
    close(lowest_free);
    save(old_model, "model.ica");
    assert_ok(ica_model_load(context(), "model.ica", &model));
    write_file("model.ica", (bytes){bytes_of(owned(model)).data, 100});
    assert_refused(ica_model_load(context(), "model.ica", &model), ICA_ERR_FORMAT, "");
    assert_int_equal(dup(2), lowest_free);
    close(lowest_free);
}

#define IN_A_FOLDER(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_program_that_has_the_old_file_open_still_reads_all_of_it),
        IN_A_FOLDER(a_write_that_fails_leaves_the_old_file_and_no_other),
        IN_A_FOLDER(a_path_that_cannot_be_used_is_named_with_the_reason),
        IN_A_FOLDER(a_new_file_follows_the_umask_and_a_private_one_stays_private),
        IN_A_FOLDER(saving_through_a_link_replaces_its_target),
        IN_A_FOLDER(what_is_not_a_regular_file_is_never_replaced),
        IN_A_FOLDER(the_longest_name_can_be_saved),
        IN_A_FOLDER(no_descriptor_is_left_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <stdio.h>
#include <unistd.h>

#include "ledger.h"
#include "saved.h"
#include "untrusted.h"

/* In memory of exactly its size, so that the sanitizer sees a read past the end. */
static bytes resized(bytes file, int64_t size)
{
    bytes copy = {scratch(size), size};
    memcpy(copy.data, file.data, size < file.size ? size : file.size);
    return copy;
}

static ica_status status_of(bytes file)
{
    ica_status status;
    const char *fault = fault_in_loading(file.data, file.size, &status);
    if (*fault)
        fail_msg("%s: %s", description(), fault);
    return status;
}

/* From a buffer and from a path alike. */
static void assert_load_refused(bytes file, ica_status status, const char *words)
{
    ica_model *model;
    assert_refused(ica_model_load_buffer(context(), file.data, file.size, &model), status, words);
    write_file("damaged.ica", file);
    assert_refused(ica_model_load(context(), "damaged.ica", &model), status, words);
    assert_null(model);
    assert_int_equal(remove("damaged.ica"), 0);
}

TEST(the_checksum_is_the_documented_one)
{
    bytes file = bytes_of(rich_model()), forged = resized(file, file.size);
    memset(forged.data + LENGTH_AT, 0, WORD);
    memset(forged.data + forged.size - WORD, 0, WORD);
    reseal(forged.data, forged.size);
    assert_same_bytes(forged, file);
    assert_int_equal(status_of(forged), ICA_OK);
}

TEST(other_files_are_not_taken_for_models)
{
    unsigned char table[] = "date,rain,customers\n2001-01-01,0,1532\n2001-01-02,1,1209\n";
    assert_load_refused((bytes){table, sizeof table - 1}, ICA_ERR_FORMAT, "not a libica model");
    assert_load_refused((bytes){table, 0}, ICA_ERR_FORMAT, "empty");
}

TEST(a_truncated_or_lengthened_file_is_refused)
{
    bytes file = bytes_of(rich_model());
    for (int64_t size = 1; size < file.size; size += size < 50 ? 1 : 97)
        assert_load_refused(resized(file, size), ICA_ERR_FORMAT, "truncated");
    assert_load_refused(resized(file, file.size - 1), ICA_ERR_FORMAT, "truncated");
    assert_load_refused(resized(file, file.size + 1), ICA_ERR_FORMAT, "damaged");
}

TEST(a_flipped_bit_in_any_byte_is_noticed)
{
    bytes file = bytes_of(fast_ica(mixture(1, 100, "LU").x));
    for (int64_t bit = 0; bit < 8 * file.size; bit += 7) {
        describe("bit %d", (int)bit);
        file.data[bit / 8] ^= 1 << bit % 8;
        assert_int_not_equal(status_of(file), ICA_OK);
        file.data[bit / 8] ^= 1 << bit % 8;
    }
}

TEST(a_newer_file_is_told_from_a_damaged_one_whatever_follows_its_version)
{
    bytes file = bytes_of(rich_model());
    put_word(file.data + VERSION_AT, 3);
    memset(file.data + LENGTH_AT, 0x77, file.size - LENGTH_AT);
    assert_load_refused(file, ICA_ERR_VERSION, "newer release");
}

/* The file is sparse: it claims a gigabyte and takes no room. */
TEST(a_large_file_is_refused_by_its_header_before_it_is_read)
{
    const int64_t sizes[] = {100, INT64_C(1) << 30};
    for (int i = 0; i < COUNT(sizes); i++) {
        bytes file = bytes_of(rich_model());
        put_word(file.data + LENGTH_AT, INT64_C(1) << 40);
        write_file("large.ica", file);
        assert_int_equal(truncate("large.ica", sizes[i]), 0);

        ledger book = {0};
        ica_ctx *ctx = counted_context(&book);
        ica_model *model;
        ica_status status = ica_model_load(ctx, "large.ica", &model);
        ica_ctx_free(ctx);
        assert_int_equal(remove("large.ica"), 0);
        assert_int_equal(status, ICA_ERR_FORMAT);
        assert_at_most(book.peak_bytes, 256 << 10);
    }
}

TEST(a_file_cut_short_is_refused_even_with_a_right_checksum)
{
    bytes file = bytes_of(rich_model());
    for (int64_t size = HEADER_BYTES + WORD; size < file.size; size += 13) {
        bytes cut = resized(file, size);
        describe("%d bytes", (int)size);
        reseal(cut.data, cut.size);
        assert_int_equal(status_of(cut), ICA_ERR_FORMAT);
    }
}

static int looks_like_a_size(const unsigned char *word)
{
    return word[0] < 32 && memcmp(word + 1, (unsigned char[WORD]){0}, WORD - 1) == 0;
}

TEST(any_size_may_be_absurd_even_with_a_right_checksum)
{
    const uint64_t lies[] = {0, 3, 16384, UINT64_C(1) << 31, UINT64_C(1) << 61, UINT64_MAX};
    bytes file = bytes_of(rich_model());
    int refusals = 0, turn = 0;
    for (int64_t at = HEADER_BYTES; at < file.size - 2 * WORD; at++) {
        for (int i = 0; i < 3 && looks_like_a_size(file.data + at); i++) {
            bytes forged = resized(file, file.size);
            uint64_t lie = lies[turn++ % COUNT(lies)];
            describe("%g at byte %d", (double)lie, (int)at);
            put_word(forged.data + at, lie);
            reseal(forged.data, forged.size);
            refusals += status_of(forged) != ICA_OK;
        }
    }
    assert_at_least(refusals, 500);
}

TEST(a_value_that_is_not_finite_is_refused_even_with_a_right_checksum)
{
    const ica_model *model = rich_model();
    bytes file = bytes_of(model);
    unsigned char word[WORD];
    uint64_t bits;
    memcpy(&bits, array_of(model, 1, "unmixing").data, WORD);
    put_word(word, bits);
    put_word(memmem(file.data, file.size, word, WORD), UINT64_C(0x7ff8) << 48);
    reseal(file.data, file.size);
    assert_load_refused(file, ICA_ERR_FORMAT, "unmixing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_checksum_is_the_documented_one),
        LISTED(other_files_are_not_taken_for_models),
        LISTED(a_truncated_or_lengthened_file_is_refused),
        LISTED(a_flipped_bit_in_any_byte_is_noticed),
        LISTED(a_newer_file_is_told_from_a_damaged_one_whatever_follows_its_version),
        LISTED(a_large_file_is_refused_by_its_header_before_it_is_read),
        LISTED(a_file_cut_short_is_refused_even_with_a_right_checksum),
        LISTED(any_size_may_be_absurd_even_with_a_right_checksum),
        LISTED(a_value_that_is_not_finite_is_refused_even_with_a_right_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

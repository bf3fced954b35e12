/* Algebra that is too large for one call to LAPACK. Random probes stand in for whole products. */
#include "core/run.h"
#include "linalg/orthogonal.h"
#include "support.h"

enum { ORDER = 771 };

static matrix times_probe(icai_mat a, matrix probe)
{
    return product(icai_view_of(a), probe);
}

static void assert_orthonormal_rows(generator *random, icai_mat rows)
{
    matrix probe = random_normals(random, rows.rows, 2);
    assert_matrix_near(times_probe(rows, times_probe(icai_transposed(rows), probe)), probe, 2e-13);
}

/* Mixes the rows by three reflections, which keep the singular values. */
static void mix_rows(icai_call *call, icai_mat a, icai_mat directions)
{
    for (int64_t k = 0; k < directions.rows; k++) {
        icai_mat v = icai_col_range(icai_row(directions, k), 0, a.rows);
        icai_add(a, -2 / icai_dot(v, v),
                 icai_product(call, icai_transposed(v), icai_product(call, v, a)));
    }
}

static icai_mat with_spectrum(icai_call *call, int64_t rows, int64_t cols, icai_mat values)
{
    icai_mat a = icai_zeros(call, rows, cols);
    icai_mat directions = icai_random_matrix(call, 3, icai_max(rows, cols));
    icai_assign(icai_diagonal(a), values);
    mix_rows(call, a, directions);
    mix_rows(call, icai_transposed(a), directions);
    return a;
}

typedef enum spectrum { EVEN, CLUSTERED, GRADED, LOW_RANK, SPECTRA } spectrum;

static icai_mat falling_values(icai_call *call, spectrum kind, int64_t count)
{
    icai_mat values = icai_zeros(call, 1, count);
    for (int64_t i = 0; i < count; i++) {
        double share = (double)i / (double)count;
        values.values[i] = kind == EVEN        ? 1 - share
                           : kind == CLUSTERED ? 1 - floor(4 * share) / 4 - 1e-13 * share
                           : kind == GRADED    ? pow(1e-9, share)
                                               : i < 5;
    }
    return values;
}

static void eigenvectors_of_known_spectra(icai_call *call, void *)
{
    generator random = {1};
    for (spectrum kind = 0; kind < SPECTRA; kind++) {
        describe("spectrum %d", kind);
        double size = kind == EVEN ? 1e200 : 1;
        icai_mat values = falling_values(call, kind, ORDER);
        icai_mat a = with_spectrum(call, ORDER, ORDER, values);
        icai_eigen eigen = icai_eigen_of(call, icai_scaled(call, a, size));
        assert_matrix_near(scaled(icai_view_of(eigen.values), 1 / size), icai_view_of(values),
                           3e-14);
        assert_orthonormal_rows(&random, eigen.vectors);
        matrix probe = random_normals(&random, ORDER, 2);
        assert_matrix_near(
            times_probe(eigen.vectors, times_probe(a, probe)),
            times(times_probe(eigen.vectors, probe), transposed(icai_view_of(values))), 1e-13);
    }
}

TEST(eigenvectors_are_found_for_any_spectrum)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, eigenvectors_of_known_spectra, nullptr));
}

static void singular_vectors_of_known_spectra(icai_call *call, void *)
{
    enum { SHORT = 300, LONG = 11200 };
    generator random = {2};
    for (spectrum kind = GRADED; kind < SPECTRA; kind++) {
        describe("spectrum %d", kind);
        icai_mat values = falling_values(call, kind, SHORT), a = icai_zeros(call, LONG, SHORT);
        /* Of low rank, it leaves exact zeros, which have no direction. */
        if (kind == LOW_RANK)
            icai_assign(icai_diagonal(a), values);
        else
            a = with_spectrum(call, SHORT, LONG, values);
        if (kind == GRADED) {
            icai_eigen axes = icai_left_axes(call, a);
            matrix expected = icai_view_of(values);
            matrix lengths =
                icai_view_of(icai_row_lengths(call, icai_product(call, axes.vectors, a)));
            assert_orthonormal_rows(&random, axes.vectors);
            assert_matrix_near(over(lengths, expected), filled(1, SHORT, 1), 1e-7);
            assert_matrix_near(over(mapped(icai_view_of(axes.values), sqrt), expected),
                               filled(1, SHORT, 1), 1e-7);
        }
        icai_svd svd = icai_svd_of(call, a);
        assert_matrix_near(icai_view_of(svd.values), icai_view_of(values), 3e-14);
        assert_orthonormal_rows(&random, icai_transposed(svd.left));
        assert_orthonormal_rows(&random, svd.right);
        matrix probe = random_normals(&random, a.cols, 2);
        assert_matrix_near(times_probe(svd.left, times(times_probe(svd.right, probe),
                                                       transposed(icai_view_of(values)))),
                           times_probe(a, probe), 1e-13);
    }
}

TEST(so_are_singular_vectors)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, singular_vectors_of_known_spectra, nullptr));
}

static void factors_of_a_known_spectrum(icai_call *call, void *)
{
    enum { SIDE = 400 };
    generator random = {3};
    icai_mat values = falling_values(call, EVEN, SIDE), a = with_spectrum(call, SIDE, SIDE, values);
    icai_mat half = icai_inverse_cholesky(call, a);
    matrix probe = random_normals(&random, SIDE, 2);
    assert_matrix_near(times_probe(half, times_probe(a, times_probe(icai_transposed(half), probe))),
                       probe, 1e-12);
    /* In another order, the rows need pivoting. */
    a = icai_rows_in_order(call, a, icai_descending_order(call, icai_random_matrix(call, 1, SIDE)),
                           SIDE);
    assert_near(icai_log_determinant(call, a), sum_of(mapped(icai_view_of(values), log)), 1e-10);
    icai_fill(icai_row(a, 100), 0);
    assert_true(icai_log_determinant(call, a) == -INFINITY);
}

TEST(factors_by_blocks_whiten_and_give_the_determinant)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, factors_of_a_known_spectrum, nullptr));
}

static void products_in_steps(icai_call *call, void *)
{
    generator random = {4};
    icai_mat a = icai_random_matrix(call, 2010, 2000), b = icai_random_matrix(call, 2010, 1000);
    const icai_mat pairs[][2] = {{a, icai_transposed(a)}, {icai_transposed(a), b}};
    for (int i = 0; i < COUNT(pairs); i++) {
        matrix probe = random_normals(&random, pairs[i][1].cols, 1);
        assert_matrix_near(times_probe(icai_product(call, pairs[i][0], pairs[i][1]), probe),
                           times_probe(pairs[i][0], times_probe(pairs[i][1], probe)), 1e-9);
    }
}

TEST(the_pieces_of_a_product_add_up)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, products_in_steps, nullptr));
}

typedef enum routine { EIGEN, SVD, CHOLESKY, LU, PRODUCT, ROUTINES } routine;

typedef struct watch {
    routine task;
    int64_t looks;
} watch;

/* Each look for a cancel begins by running errands. */
static void cancel_at_second_look(void *user)
{
    if (++((watch *)user)->looks == 2)
        ica_ctx_cancel(context());
}

static void run_watched(icai_call *call, void *user)
{
    routine task = ((watch *)user)->task;
    icai_mat a = icai_identity(call, 1600);
    call->errands = (icai_errands){.run = cancel_at_second_look, .user = user};
    if (task == EIGEN)
        icai_eigen_of(call, a);
    else if (task == SVD)
        icai_svd_of(call, a);
    else if (task == CHOLESKY)
        icai_inverse_cholesky(call, a);
    else if (task == LU)
        icai_log_determinant(call, a);
    else
        icai_product(call, a, a);
}

TEST(a_cancel_that_comes_after_the_first_step_ends_each_routine)
{
    for (routine task = 0; task < ROUTINES; task++) {
        describe("routine %d", task);
        watch seen = {task, 0};
        assert_refused(icai_run(context(), "test", ICAI_LOCAL, run_watched, &seen),
                       ICA_ERR_CANCELLED, "cancel");
        assert_near(seen.looks, 2, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(eigenvectors_are_found_for_any_spectrum),
        LISTED(so_are_singular_vectors),
        LISTED(factors_by_blocks_whiten_and_give_the_determinant),
        LISTED(the_pieces_of_a_product_add_up),
        LISTED(a_cancel_that_comes_after_the_first_step_ends_each_routine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

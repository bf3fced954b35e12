/* The small dense algebra, on sizes that take both its own loops and the BLAS. */
#include "core/run.h"
#include "linalg/orthogonal.h"
#include "support.h"

static const int sizes[] = {1, 2, 3, 7, 18, 45};

static icai_mat inside(matrix m)
{
    return (icai_mat){at(m, 0, 0), m.rows, m.cols, m.row_stride, m.col_stride};
}

static matrix outside(icai_mat a)
{
    return copy_of(icai_view_of(a));
}

typedef void (*property_fn)(icai_call *call, generator *random, int size);

static void at_every_size(icai_call *call, void *property)
{
    generator random = {1};
    for (int i = 0; i < COUNT(sizes); i++) {
        describe("size %d", sizes[i]);
        (*(property_fn *)property)(call, &random, sizes[i]);
    }
}

static void assert_holds(property_fn property)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, at_every_size, &property));
}

static void assert_orthonormal_rows(matrix m)
{
    assert_matrix_near(product(m, transposed(m)), identity(m.rows), 1e-13);
}

static void products(icai_call *call, generator *random, int size)
{
    matrix square = random_normals(random, size + 5, size + 5);
    const matrix lefts[] = {rows_of(columns_of(square, 1, size + 1), 2, size),
                            transposed(random_normals(random, size + 1, size)),
                            random_normals(random, 1, size + 1)};
    const matrix rights[] = {random_normals(random, size + 1, size + 2),
                             transposed(columns_of(square, 0, size + 1)),
                             rows_of(columns_of(square, 3, 1), 0, size + 1)};
    for (int i = 0; i < COUNT(lefts) * COUNT(rights); i++) {
        matrix a = lefts[i / COUNT(rights)];
        matrix b = rights[i % COUNT(rights)];
        assert_matrix_near(outside(icai_product(call, inside(a), inside(b))), product(a, b), 1e-13);
    }
}

/* Past one block of the kernel's on each side in turn, and then large enough for the BLAS. */
static void long_products(icai_call *call, void *)
{
    static const int shapes[][3] = {{400, 9, 20}, {20, 400, 9},  {9, 20, 400},
                                    {1, 9, 400},  {70, 150, 70}, {1600, 1600, 1600}};
    generator random = {2};
    for (int i = 0; i < COUNT(shapes); i++) {
        matrix a = random_normals(&random, shapes[i][0], shapes[i][1]);
        matrix b = transposed(random_normals(&random, shapes[i][2], shapes[i][1]));
        matrix probe = random_normals(&random, b.cols, 2);
        assert_matrix_near(product(outside(icai_product(call, inside(a), inside(b))), probe),
                           product(a, product(b, probe)), 1e-10);
    }
}

TEST(products_of_blocks_and_transposes_match_a_plain_loop)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, long_products, nullptr));
    assert_holds(products);
}

static void eigenvalues(icai_call *call, generator *random, int size)
{
    matrix half = random_normals(random, size, size);
    matrix symmetric = plus(half, transposed(half));
    matrix expected;
    eigenvectors(symmetric, &expected);

    icai_eigen eigen = icai_eigen_of(call, inside(symmetric));
    matrix vectors = outside(eigen.vectors);
    assert_matrix_near(outside(eigen.values), expected, 1e-12);
    assert_orthonormal_rows(vectors);
    assert_matrix_near(product(vectors, symmetric), times(vectors, transposed(expected)), 1e-12);
}

TEST(eigenvalues_fall_and_match_jacobis_method)
{
    assert_holds(eigenvalues);
}

static void singular_values(icai_call *call, generator *random, int size)
{
    matrix tall = random_normals(random, 2 * size + 1, size);
    for (int wide = 0; wide < 2; wide++) {
        matrix a = wide ? transposed(tall) : tall;
        icai_svd svd = icai_svd_of(call, inside(a));
        assert_orthonormal_rows(transposed(outside(svd.left)));
        assert_orthonormal_rows(outside(svd.right));
        assert_matrix_near(
            product(times(outside(svd.left), outside(svd.values)), outside(svd.right)), a, 1e-12);
    }
}

TEST(the_thin_svd_rebuilds_tall_and_wide_matrices)
{
    assert_holds(singular_values);
}

static void inverses(icai_call *call, generator *random, int size)
{
    matrix a = random_mixing(random, size, size);
    matrix b = random_normals(random, size, 3);
    matrix positive = product(a, transposed(a));
    matrix solution = outside(icai_solve(call, inside(positive), inside(b)));
    assert_matrix_near(product(positive, solution), b, 1e-12);
    assert_orthonormal_rows(product(outside(icai_inverse_cholesky(call, inside(positive))), a));

    matrix squares;
    eigenvectors(positive, &squares);
    assert_near(icai_log_determinant(call, inside(a)), sum_of(mapped(squares, log)) / 2, 1e-11);
}

/* A rotation with its columns scaled, on each side of the order where LAPACK takes over. */
static void determinants(icai_call *call, void *)
{
    generator random = {4};
    for (int size = 64; size <= 65; size++) {
        matrix lengths = random_counts(&random, size, 1, 9);
        matrix a = times(random_rotation(&random, size), transposed(lengths));
        assert_near(icai_log_determinant(call, inside(a)), sum_of(mapped(lengths, log)), 1e-11);
        assign(columns_of(a, 3, 1), zeros(size, 1));
        assert_true(icai_log_determinant(call, inside(a)) == -INFINITY);
    }
}

TEST(solving_whitening_and_determinants_agree_with_their_definitions)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, determinants, nullptr));
    assert_holds(inverses);
}

static void nearest_rotations(icai_call *call, generator *random, int size)
{
    for (int digits = 0; digits <= 12; digits += 2) {
        matrix a = plus(random_rotation(random, size),
                        scaled(random_mixing(random, size, size), 0.3 * pow(10, -digits)));
        matrix found = outside(icai_orthonormal(call, inside(a)));
        assert_orthonormal_rows(found);
        assert_matrix_near(found, nearest_rotation(a), 1e-11);
    }
    assert_orthonormal_rows(outside(icai_orthonormal(call, inside(filled(size, size, 1)))));
}

/* U diag(s) V has the nearest rotation U V, whatever its size and however the s spread. */
static void spread_rotations(icai_call *call, void *)
{
    generator random = {3};
    for (int size = 5; size <= 130; size += 125) {
        matrix u = random_rotation(&random, size), v = random_rotation(&random, size);
        for (int digits = 0; digits <= 8; digits += 4) {
            matrix spread = zeros(1, size);
            for (int i = 0; i < size; i++)
                *at(spread, 0, i) = pow(10, 20 - digits * i / (size - 1.0));
            matrix found = outside(icai_orthonormal(call, inside(product(times(u, spread), v))));
            assert_orthonormal_rows(found);
            assert_matrix_near(found, product(u, v), 1e-7);
        }
    }
}

TEST(orthonormalising_gives_the_nearest_rotation_from_near_and_far)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, spread_rotations, nullptr));
    assert_holds(nearest_rotations);
}

static void factor_a_nan(icai_call *call, void *use_svd)
{
    matrix a = identity(40);
    *at(a, 3, 2) = *at(a, 2, 3) = NAN;
    if (*(int *)use_svd)
        icai_svd_of(call, inside(a));
    else
        icai_eigen_of(call, inside(a));
}

/* Reference LAPACK would end the process. */
TEST(a_nan_is_an_error_before_it_reaches_lapack)
{
    for (int use_svd = 0; use_svd < 2; use_svd++)
        assert_refused(icai_run(context(), "test", ICAI_LOCAL, factor_a_nan, &use_svd),
                       ICA_ERR_NUMERIC, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(products_of_blocks_and_transposes_match_a_plain_loop),
        LISTED(eigenvalues_fall_and_match_jacobis_method),
        LISTED(the_thin_svd_rebuilds_tall_and_wide_matrices),
        LISTED(solving_whitening_and_determinants_agree_with_their_definitions),
        LISTED(orthonormalising_gives_the_nearest_rotation_from_near_and_far),
        LISTED(a_nan_is_an_error_before_it_reaches_lapack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Block Davidson with no preconditioner, which spans the same space as block Lanczos until its
 * basis is full. A restart keeps the last step's vectors beside the best ones, and so loses little
 * of Lanczos's speed (GD+k: Stathopoulos 2007). */
#include "linalg/davidson.h"

#include "linalg/orthogonal.h"

#include <math.h>

/* The basis holds four blocks, or as many vectors as LAPACK can diagonalise without its threads. */
constexpr int64_t BLOCKS = 4;
constexpr int64_t LEAST_CAPACITY = 64;

/* For eigenvalues of the Gram matrix of unit rows. Under the first, a direction is mostly rounding.
 * Above the second, one round leaves the rows orthonormal to 1e-12. */
constexpr double DEPENDENT = 1e-13;
constexpr double WELL_APART = 1e-4;

/* A residual may be unable to fall within this many roundings of the geometric mean of its
 * eigenvalue and the largest. */
constexpr double NEAR_ROUNDING = 16;

/* Steps for which it must then have failed to. Close eigenvalues make it rise for one or two. */
constexpr int64_t PATIENCE = 3;

/* Only the first `size` rows of each matrix are in use. */
typedef struct search_space {
    int64_t size;
    icai_mat basis;     /* orthonormal */
    icai_mat products;  /* basis times the matrix */
    icai_mat projected; /* products basis' */
    icai_mat last;      /* the last step's vectors, in the basis */
} search_space;

/* Orthonormal rows that span what `rows` add to an orthonormal basis. If none is lost, they mix
 * as little as they can. */
static icai_mat new_directions(icai_call *call, icai_mat rows, icai_mat basis)
{
    rows = icai_unit_rows(call, rows);
    for (int round = 0; round < 2 && rows.rows > 0; round++) {
        icai_add(rows, -1, icai_product(call, icai_product_t(call, rows, basis), basis));
        icai_eigen gram = icai_eigen_of(call, icai_product_t(call, rows, rows));
        int64_t count = icai_count_above(gram.values, round == 0 ? DEPENDENT : WELL_APART);
        rows = icai_product(call,
                            count == rows.rows ? icai_inverse_root(call, gram)
                                               : icai_principal_whitener(call, gram, count),
                            rows);
        if (icai_count_above(gram.values, WELL_APART) == count)
            break;
    }
    return rows;
}

static icai_mat in_use(const search_space *space, icai_mat rows)
{
    return icai_row_range(rows, 0, space->size);
}

/* False if the rows add nothing to the space. */
static bool expand(icai_call *call, const icai_eigenproblem *problem, search_space *space,
                   icai_mat rows)
{
    icai_mat added = new_directions(call, rows, in_use(space, space->basis));
    if (added.rows == 0)
        return false;
    int64_t first = space->size;
    icai_mat products = problem->times(call, problem->matrix, added);
    icai_assign(icai_row_range(space->basis, first, added.rows), added);
    icai_assign(icai_row_range(space->products, first, added.rows), products);
    space->size += added.rows;
    icai_mat border = icai_product_t(call, products, in_use(space, space->basis));
    icai_assign(icai_block(space->projected, first, 0, added.rows, space->size), border);
    icai_assign(icai_block(space->projected, 0, first, space->size, added.rows),
                icai_transposed(border));
    return true;
}

static icai_mat projection_of(const search_space *space)
{
    return icai_block(space->projected, 0, 0, space->size, space->size);
}

/* Halves the space. Its best vectors then come first in the basis. */
static void restart(icai_call *call, search_space *space, icai_eigen eigen)
{
    icai_mat best = icai_row_range(eigen.vectors, 0, space->basis.rows / 2 - space->last.rows);
    icai_mat earlier = new_directions(call, icai_col_range(space->last, 0, space->size), best);
    icai_mat kept =
        icai_transposed(icai_side_by_side(call, icai_transposed(best), icai_transposed(earlier)));
    icai_mat basis = icai_product(call, kept, in_use(space, space->basis));
    icai_mat products = icai_product(call, kept, in_use(space, space->products));
    icai_mat projected = icai_product_t(call, icai_product(call, kept, projection_of(space)), kept);
    space->size = kept.rows;
    icai_assign(in_use(space, space->basis), basis);
    icai_assign(in_use(space, space->products), products);
    icai_assign(projection_of(space), projected);
    icai_fill(space->last, 0);
    icai_fill(icai_diagonal(space->last), 1);
}

typedef struct verdict {
    icai_mat unsettled; /* the residuals that are over the tolerance */
    double worst;       /* of the wanted ones, over the tolerance */
    bool near_rounding;
} verdict;

/* A residual is orthogonal to all the vectors, but for the rounding of the largest ones' products.
 * That part is taken out, or it would hide the progress of the smallest. */
static verdict judge(icai_call *call, const icai_eigenproblem *problem, const icai_ritz *ritz)
{
    icai_mat within = icai_product_t(call, ritz->products, ritz->vectors);
    verdict seen = {icai_product(call, within, ritz->vectors), .near_rounding = true};
    icai_add(seen.unsettled, -1, ritz->products);
    double largest = ritz->values.values[0];
    int64_t count = 0;
    for (int64_t i = 0; i < ritz->values.cols; i++) {
        double value = fmax(ritz->values.values[i], ICAI_LEAST_RESOLVED * largest);
        icai_mat residual = icai_row(seen.unsettled, i);
        double length = sqrt(icai_dot(residual, residual));
        double excess = length / problem->tolerance / value;
        if (excess > 1 && count++ < i)
            icai_assign(icai_row(seen.unsettled, count - 1), residual);
        if (i < problem->wanted) {
            seen.worst = fmax(seen.worst, excess);
            seen.near_rounding &=
                excess <= 1 || length <= NEAR_ROUNDING * problem->rounding * sqrt(largest * value);
        }
    }
    seen.unsettled.rows = count;
    return seen;
}

/* The first basis mixes large eigenvectors with small, so every product in it has the rounding of
 * the largest. Residuals then stall at about a hundredth of that. Once they are apart, each has its
 * own. */
static bool needs_fresh_products(const icai_eigenproblem *problem, icai_mat values)
{
    return problem->rounding * values.values[0] >
           200 * problem->tolerance * values.values[problem->wanted - 1];
}

/* The least that the worst residual has been, and when. */
typedef struct record {
    double first, best;
    int64_t step;
} record;

static bool should_stop(record *so_far, verdict seen, int64_t steps, int64_t limit)
{
    if (steps <= 2)
        so_far->first = seen.worst;
    if (steps == 1 || seen.worst < so_far->best)
        *so_far = (record){so_far->first, seen.worst, steps};
    if (seen.near_rounding && steps >= so_far->step + PATIENCE)
        return true;
    /* Steps that are spent cannot be saved, so it goes on if at this rate it needs fewer than it
     * was allowed. */
    double rate = log(so_far->first / so_far->best) / (double)steps;
    return steps >= limit && (steps >= 3 * limit || log(so_far->best) > rate * (double)limit);
}

icai_ritz icai_leading_eigenvectors(icai_call *call, const icai_eigenproblem *problem,
                                    icai_mat start, int64_t limit)
{
    int64_t block = start.rows, capacity = icai_max(LEAST_CAPACITY, BLOCKS * block);
    icai_ritz ritz = {icai_zeros(call, 1, block), icai_zeros(call, block, start.cols),
                      .products = icai_zeros(call, block, start.cols)};
    icai_mark outer = icai_here(call);
    double *room = icai_raw_scratch(call, 2 * capacity * start.cols, sizeof *room);
    search_space space = {0, icai_mat_over(room, capacity, start.cols),
                          icai_mat_over(room + capacity * start.cols, capacity, start.cols),
                          icai_zeros(call, capacity, capacity), icai_zeros(call, block, capacity)};
    icai_mark mark = icai_here(call);
    bool going = expand(call, problem, &space, start) && space.size == block;
    bool refreshed = false;
    for (record so_far = {}; going;) {
        icai_rewind(call, mark);
        icai_eigen eigen = icai_eigen_of(call, projection_of(&space));
        icai_mat best = icai_row_range(eigen.vectors, 0, block);
        icai_assign(ritz.values, icai_col_range(eigen.values, 0, block));
        icai_assign(ritz.vectors, icai_product(call, best, in_use(&space, space.basis)));
        icai_assign(ritz.products, icai_product(call, best, in_use(&space, space.products)));
        verdict seen = judge(call, problem, &ritz);
        ritz.converged = seen.worst <= 1;
        ritz.steps++;
        ritz.near_rounding = seen.near_rounding;
        if (ritz.converged || should_stop(&so_far, seen, ritz.steps, limit))
            break;
        bool full = space.size + seen.unsettled.rows > capacity;
        if (full && !refreshed && needs_fresh_products(problem, ritz.values)) {
            refreshed = true;
            space.size = 0;
            going = expand(call, problem, &space, ritz.vectors) && space.size == block;
            continue;
        }
        if (full)
            restart(call, &space, eigen);
        else
            icai_assign(icai_col_range(space.last, 0, space.size), best);
        going = expand(call, problem, &space, seen.unsettled);
    }
    icai_rewind(call, outer);
    return ritz;
}

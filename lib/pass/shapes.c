#include "pass/shapes.h"

#include "linalg/dense.h"
#include "pass/quantile.h"

#include <math.h>

/* A value that this many distant rows share exactly, so many of a column's spreads out, is a fill
 * value or a saturated one. */
constexpr int64_t LEAST_REPEATS = 2;
constexpr double FILL_SPREADS = 12;

/* So few rows are no source and no cluster. Up to the second number, they are a doubtful cluster.
 */
constexpr int64_t LONE_ROWS = 2;
constexpr int64_t FEW_ROWS = 9;

/* The largest of any number of Cauchy values is this many times the next once in 1,000 samples. */
constexpr double BEYOND_ANY_TAIL = 1000;

/* A cluster that is further than this is flagged. */
constexpr double FURTHEST_CLUSTER = 1e4;

/* The cosine of 60 degrees. Independent sources are at right angles, give or take a few. */
constexpr double CROWDED = 0.5;

/* In radii of the ordinary rows. A source's peaks are within 1 of its axis, but for its error. */
constexpr double THICK = 3;

/* In the same. Of the rows beyond any radius, even Cauchy tails leave only a third beyond this. */
constexpr double FLAT = 3;

/* The share of a row's squared offset, in spreads, that a pop has in its own column. */
constexpr double ONE_COLUMN = 0.95;

/* A column follows the others if they explain this share of its variance, beyond chance. */
constexpr double FOLLOWING = 0.1;

/* In the unit of a sparse column. One row in 2,000 gives 0.02. */
constexpr double LEAST_SPREAD = 1e-4;

/* Whether most of the rows that are about as far out in its largest column have just its value. */
static bool repeats_value(const icai_examination *exam, int64_t row)
{
    icai_mat r = exam->r;
    icai_mat column = icai_col(r, icai_largest_at(icai_row(r, row)));
    double value = ICAI_AT(column, 0, row);
    int64_t equal = 0, alike = 0;
    for (int64_t j = 0; fabs(value) >= FILL_SPREADS && j < column.cols; j++) {
        equal += ICAI_AT(column, 0, j) == value;
        alike += fabs(ICAI_AT(column, 0, j) - value) < fabs(value) / 4;
    }
    return equal >= LEAST_REPEATS && 3 * equal > 2 * alike;
}

/* Rare 0/1 sources repeat their values too, but add dimensions. */
static bool holds_fill_value(const icai_examination *exam, int64_t row)
{
    return exam->gap && repeats_value(exam, row) &&
           (exam->lengths.values[row] >= BEYOND_ANY_TAIL ||
            !icai_adds_dimension(&exam->ordinary, icai_row(exam->z, row)));
}

static void suspect_fills(icai_examination *exam)
{
    for (int64_t j = 0; j < exam->z.rows; j++)
        exam->suspect[j] = exam->filled[j] = holds_fill_value(exam, j);
}

static icai_mat white_axis(icai_call *call, const icai_examination *exam, int64_t cone)
{
    return icai_white_axis(call, &exam->ordinary, icai_row(exam->cones.axes, cone));
}

/* Whether no tail of the ordinary rows could have led to a cone's rows. */
static bool is_isolated(icai_call *call, const icai_examination *exam, int64_t cone)
{
    return exam->gap &&
           (exam->cones.reach[cone] > BEYOND_ANY_TAIL * exam->radius ||
            !icai_has_heavy_tails(call, &exam->ordinary, white_axis(call, exam, cone)));
}

static bool jumps_in_one_column(const icai_examination *exam, int64_t row)
{
    icai_mat r = icai_row(exam->r, row);
    int64_t col = icai_largest_at(r);
    return icai_square(r.values[col]) >= ONE_COLUMN * icai_dot(r, r) &&
           icai_distance_from_line(icai_row(exam->z, row), icai_col(exam->bulk.whitener, col)) <=
               exam->radius;
}

/* Whether a cone's rows jump in one column, which otherwise moves with the rest. */
static bool is_pop(icai_call *call, const icai_examination *exam, int64_t cone)
{
    int64_t row = exam->cones.furthest[cone], col = icai_largest_at(icai_row(exam->r, row));
    if (!jumps_in_one_column(exam, row))
        return false;
    icai_mat direction = icai_col(exam->bulk.whitener, col);
    double variance = exam->ordinary.variances.values[col],
           rows = (double)exam->ordinary.white.rows;
    if (icai_adds_dimension(&exam->ordinary, direction))
        return exam->cones.reach[cone] >= ICAI_FAR && variance > icai_square(LEAST_SPREAD);
    /* A column's variance times its entry in the inverse covariance is 1 / (1 - R^2). */
    icai_mat white = icai_product_t(call, direction, exam->ordinary.whitener);
    return 1 - 1 / (variance * icai_dot(white, white)) > FOLLOWING + 2 * (double)white.cols / rows;
}

bool icai_may_be_unnatural(const icai_examination *exam)
{
    for (int64_t j = 0; !exam->unnatural && j < exam->z.rows; j++)
        if (jumps_in_one_column(exam, j) || repeats_value(exam, j))
            return true;
    return exam->unnatural;
}

bool icai_has_pop_or_fill(icai_call *call, const icai_examination *exam)
{
    for (int64_t c = 0; c < exam->cones.axes.rows; c++)
        if (is_pop(call, exam, c) || holds_fill_value(exam, exam->cones.furthest[c]))
            return true;
    return false;
}

/* What most of a cone's rows do. */
typedef struct cone_shape {
    bool thick;    /* they stray from its axis */
    bool flat;     /* they are further out than any tail would leave so many */
    bool off_span; /* they leave the ordinary rows' span */
} cone_shape;

static cone_shape shape_of(const icai_examination *exam, int64_t cone)
{
    int64_t thick = 0, far = 0, off_span = 0, count = exam->cones.members[cone];
    icai_mat axis = icai_row(exam->cones.axes, cone);
    for (int64_t j = 0; j < exam->z.rows; j++) {
        if (exam->cones.of_row[j] != cone)
            continue;
        icai_mat row = icai_row(exam->z, j);
        thick += icai_distance_from_line(row, axis) > THICK * exam->radius;
        far += exam->lengths.values[j] > FLAT * exam->radius;
        off_span += icai_adds_dimension(&exam->ordinary, row);
    }
    return (cone_shape){2 * thick > count, 2 * far > count && count >= ICAI_MANY_ROWS,
                        2 * off_span > count};
}

/* A doubtful cone has failed a test that heavy tails or discrete values can mislead. */
static icai_verdict judge_cone(icai_call *call, const icai_examination *exam, int64_t cone,
                               cone_shape shape, bool fits)
{
    const icai_cones *cones = &exam->cones;
    bool few = cones->members[cone] <= LONE_ROWS, pop = is_pop(call, exam, cone);
    bool isolated = is_isolated(call, exam, cone);
    if (shape.thick || exam->filled[cones->furthest[cone]] ||
        (isolated && few && cones->reach[cone] >= ICAI_FAR))
        return ICAI_FAULTY;
    if (few && cones->reach[cone] < ICAI_ORDINARY_REACH * exam->unit && !pop)
        return ICAI_SOUND;
    icai_mat axis = white_axis(call, exam, cone);
    bool apart = shape.flat && isolated;
    bool follows = !apart && icai_tail_follows(call, &exam->ordinary, axis);
    bool source =
        follows || (fits && (shape.off_span || icai_is_independent(call, &exam->ordinary, axis)));
    /* A source can lie near one sensor too. */
    if (pop && (shape.flat || isolated))
        return follows || few ? ICAI_DOUBTFUL : source ? ICAI_UNTOLD : ICAI_FAULTY;
    return source ? ICAI_SOUND : apart && !shape.off_span ? ICAI_FAULTY : ICAI_DOUBTFUL;
}

/* Cones with more rows come first. Each new dimension has room for one source, and in the ordinary
 * rows' span, sources are at right angles and independent. */
static const icai_verdict *judge_cones(icai_call *call, const icai_examination *exam)
{
    const icai_cones *cones = &exam->cones;
    const icai_ordinary *ordinary = &exam->ordinary;
    int64_t count = cones->axes.rows, room = ordinary->off_span.rows;
    icai_mat members = icai_zeros(call, 1, count),
             taken = icai_zeros(call, count, ordinary->white.cols);
    for (int64_t c = 0; c < count; c++)
        members.values[c] = (double)cones->members[c];
    const int64_t *order = icai_descending_order(call, members);
    icai_verdict *verdicts = ICAI_NEW(call, icai_verdict, count);
    for (int64_t i = 0; i < count; i++) {
        int64_t c = order[i];
        icai_mark mark = icai_here(call);
        icai_mat axis = white_axis(call, exam, c);
        cone_shape shape = shape_of(exam, c);
        bool fits = shape.off_span
                        ? room > 0
                        : icai_largest_magnitude(icai_product_t(call, axis, taken)) < CROWDED;
        verdicts[c] = judge_cone(call, exam, c, shape, fits);
        bool source = verdicts[c] == ICAI_SOUND && fits;
        room -= source && shape.off_span;
        icai_add(icai_row(taken, c), source && !shape.off_span, axis);
        icai_rewind(call, mark);
    }
    return verdicts;
}

/* When only some columns are examined, a row that is far out in a few of them may be the peak of a
 * source that lies in the rest. One that is far out in most of them stands for the whole row. */
static bool is_far_in_most_columns(const icai_examination *exam, int64_t row)
{
    int64_t far = 0;
    for (int64_t col = 0; col < exam->r.cols; col++)
        far += fabs(ICAI_AT(exam->r, row, col)) >= FILL_SPREADS;
    return 2 * far > exam->z.cols;
}

void icai_suspect_all_but_sources(icai_call *call, icai_examination *exam)
{
    suspect_fills(exam);
    const icai_verdict *verdicts = judge_cones(call, exam);
    for (int64_t j = 0; j < exam->z.rows; j++) {
        int64_t cone = exam->cones.of_row[j];
        /* Rows that take more directions than sources could are a burst, if there are many. */
        icai_verdict own = cone >= 0                        ? verdicts[cone]
                           : exam->cones.strays >= FEW_ROWS ? ICAI_FAULTY
                                                            : ICAI_DOUBTFUL;
        exam->suspect[j] |= own != ICAI_SOUND;
        exam->untold |= own == ICAI_UNTOLD;
        exam->proven[j] =
            own == ICAI_FAULTY && (exam->bulk.whole || is_far_in_most_columns(exam, j));
    }
}

/* The rows without fill values are a group if there are enough of them, and they lie about their
 * own mean within ICAI_FAR times the bulk's spread. */
void icai_suspect_all_but_groups(icai_call *call, icai_examination *exam)
{
    suspect_fills(exam);
    icai_mat mean = icai_zeros(call, 1, exam->z.cols);
    int64_t count = 0, furthest = 0;
    double spread = 0, reach = 0;
    for (int64_t j = 0; j < exam->z.rows; j++) {
        if (exam->filled[j])
            continue;
        icai_mat step = icai_plus(call, icai_row(exam->z, j), -1, mean);
        icai_add(mean, 1 / (double)++count, step);
        spread += icai_dot(step, step) * (double)(count - 1) / (double)count;
        furthest = exam->lengths.values[j] > reach ? j : furthest;
        reach = exam->lengths.values[furthest];
    }
    if (count == 0 || exam->cones.of_row[furthest] < 0 ||
        !is_isolated(call, exam, exam->cones.of_row[furthest]))
        return;
    bool scattered = spread > ICAI_FAR * ICAI_FAR * (double)(count * mean.cols);
    for (int64_t j = 0; j < exam->z.rows; j++) {
        exam->suspect[j] |= scattered || count <= FEW_ROWS || reach > FURTHEST_CLUSTER;
        exam->proven[j] = scattered || count <= LONE_ROWS;
    }
}

/* Light tails cannot have
 * misled the tests, and a source that is all peaks, like blinks, would leave only shreds to fit. */
bool icai_merits_refit(icai_call *call, const icai_examination *exam)
{
    bool heavy = false;
    for (int64_t c = 0; c < exam->cones.axes.rows; c++) {
        cone_shape shape = shape_of(exam, c);
        if (shape.flat)
            return false;
        heavy = heavy || (!shape.off_span && !is_isolated(call, exam, c));
    }
    return heavy;
}

#include "pass/faults.h"

#include "linalg/orthogonal.h"
#include "pass/bulk.h"
#include "pass/cones.h"
#include "pass/distant.h"
#include "pass/ordinary.h"
#include "pass/quantile.h"

#include <math.h>

/* Distances are in deviations of the bulk. EEG, ECG, speech and gene expression reach about 100,
 * so nothing nearer than this is left out, unless it is a fill value. */
constexpr double FAR = 256;

/* No fence is nearer than the root of the columns plus this. A Gaussian row passes it less than
 * once in a million. */
constexpr double LEAST_MARGIN = 4;

/* A gap is a doubling of the distance that at least this share of the rows beyond it survive. Even
 * Cauchy tails lose half. With many rows, the root of 2 is gap enough: Cauchy tails then keep 0.71.
 */
constexpr double SURVIVING = 0.8;
constexpr double MANY_ROWS = 30;

/* Blinks and heartbeats come this far, with a shallow gap before them. So nearer rows raise a doubt
 * only as a pop, or if the gap's first shell holds under this share of the rows beyond. */
constexpr double NATURAL_REACH = 64;
constexpr double EMPTY = 0.03;

/* More rows than this share are a part of the data, unless they hold fill values. */
constexpr double MOST_FAULTS = 0.125;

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

/* In radii of a Gaussian bulk. A fault that hides among heavy tails is still further than this. */
constexpr double ORDINARY_REACH = 4;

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

/* Beside the variance of the sound rows in the same direction. A row that two sources share
 * has then given them a correlation of a third. */
constexpr double HARMFUL = 0.5;

/* A column stands out in a row if it has this share of the row's largest value, in spreads. */
constexpr double STANDS_OUT = 0.25;

typedef struct examination {
    icai_bulk_frame bulk;
    double radius;  /* the rows beyond it are the distant ones */
    double unit;    /* the radius of a Gaussian bulk */
    bool gap;       /* few rows lie just beyond it */
    bool unnatural; /* see NATURAL_REACH */
    double share;   /* of the rows, that are distant */
    double weight;  /* of all the rows */
    icai_ordinary ordinary;
    icai_mat r, z; /* for a sample of the distant ones */
    icai_mat weights;
    icai_mat lengths;
    icai_cones cones;
    bool *filled;  /* for each row of that sample */
    bool *suspect; /* the same */
    bool *proven;  /* the same: nothing sound has such a shape */
} examination;

/* The shell where the bulk's tail ends and a gap begins; ICAI_SHELLS if there is none. */
static int64_t find_gap(const icai_shells *shells, double rows, double weight)
{
    double beyond[ICAI_SHELLS + 2] = {}, weight_beyond[ICAI_SHELLS + 1] = {};
    for (int64_t s = ICAI_SHELLS - 1; s >= 0; s--) {
        beyond[s] = beyond[s + 1] + shells->rows[s];
        weight_beyond[s] = weight_beyond[s + 1] + shells->weight[s];
    }
    for (int64_t s = 0; s < ICAI_SHELLS && beyond[s] > 0; s++) {
        if (beyond[s] > ICAI_MOST_DISTANT * rows || weight_beyond[s] > ICAI_MOST_DISTANT * weight ||
            beyond[s + (beyond[s] < MANY_ROWS ? 2 : 1)] < SURVIVING * beyond[s])
            continue;
        while (s + 1 < ICAI_SHELLS && shells->rows[s] > shells->rows[s + 1])
            s++;
        return s;
    }
    return ICAI_SHELLS;
}

/* Whether most of the rows that are about as far out in its largest column have just its value. */
static bool holds_fill_value(const examination *exam, int64_t row)
{
    /* Rare 0/1 sources repeat their values too, but add dimensions. */
    icai_mat r = exam->r;
    if (!exam->gap || (exam->lengths.values[row] < BEYOND_ANY_TAIL &&
                       icai_adds_dimension(&exam->ordinary, icai_row(exam->z, row))))
        return false;
    icai_mat column = icai_col(r, icai_largest_at(icai_row(r, row)));
    double value = ICAI_AT(column, 0, row);
    int64_t equal = 0, alike = 0;
    for (int64_t j = 0; fabs(value) >= FILL_SPREADS && j < column.cols; j++) {
        equal += ICAI_AT(column, 0, j) == value;
        alike += fabs(ICAI_AT(column, 0, j) - value) < fabs(value) / 4;
    }
    return equal >= LEAST_REPEATS && 3 * equal > 2 * alike;
}

static icai_mat white_axis(icai_call *call, const examination *exam, int64_t cone)
{
    return icai_white_axis(call, &exam->ordinary, icai_row(exam->cones.axes, cone));
}

/* Whether no tail of the ordinary rows could have led to a cone's rows. */
static bool is_isolated(icai_call *call, const examination *exam, int64_t cone)
{
    return exam->gap &&
           (exam->cones.reach[cone] > BEYOND_ANY_TAIL * exam->radius ||
            !icai_has_heavy_tails(call, &exam->ordinary, white_axis(call, exam, cone)));
}

/* Whether a cone's rows jump in one column, which otherwise moves with the rest. */
static bool is_pop(icai_call *call, const examination *exam, int64_t cone)
{
    int64_t row = exam->cones.furthest[cone], col = icai_largest_at(icai_row(exam->r, row));
    icai_mat r = icai_row(exam->r, row), direction = icai_col(exam->bulk.whitener, col);
    if (icai_square(r.values[col]) < ONE_COLUMN * icai_dot(r, r) ||
        icai_distance_from_line(icai_row(exam->z, row), direction) > exam->radius)
        return false;
    double variance = exam->ordinary.variances.values[col],
           rows = (double)exam->ordinary.white.rows;
    if (icai_adds_dimension(&exam->ordinary, direction))
        return exam->cones.reach[cone] >= FAR && variance > icai_square(LEAST_SPREAD);
    /* A column's variance times its entry in the inverse covariance is 1 / (1 - R^2). */
    icai_mat white = icai_product_t(call, direction, exam->ordinary.whitener);
    return 1 - 1 / (variance * icai_dot(white, white)) > FOLLOWING + 2 * (double)white.cols / rows;
}

/* What most of a cone's rows do. */
typedef struct cone_shape {
    bool thick;    /* they stray from its axis */
    bool flat;     /* they are further out than any tail would leave so many */
    bool off_span; /* they leave the ordinary rows' span */
} cone_shape;

static cone_shape shape_of(const examination *exam, int64_t cone)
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
    return (cone_shape){2 * thick > count, 2 * far > count && count >= MANY_ROWS,
                        2 * off_span > count};
}

/* A doubtful cone has failed a test that heavy tails or discrete values can mislead. */
static icai_verdict judge_cone(icai_call *call, const examination *exam, int64_t cone,
                               cone_shape shape, bool fits)
{
    const icai_cones *cones = &exam->cones;
    bool few = cones->members[cone] <= LONE_ROWS, pop = is_pop(call, exam, cone);
    bool isolated = is_isolated(call, exam, cone);
    if (shape.thick || exam->filled[cones->furthest[cone]] || (pop && shape.flat) ||
        (isolated && (few ? cones->reach[cone] >= FAR : pop)))
        return ICAI_FAULTY;
    if (few && cones->reach[cone] < ORDINARY_REACH * exam->unit && !pop)
        return ICAI_SOUND;
    icai_mat axis = white_axis(call, exam, cone);
    bool follows = !(shape.flat && isolated) && icai_tail_follows(call, &exam->ordinary, axis);
    if (!(pop && isolated) &&
        (follows || (fits && (shape.off_span || icai_is_independent(call, &exam->ordinary, axis)))))
        return ICAI_SOUND;
    return shape.flat && isolated && !shape.off_span ? ICAI_FAULTY : ICAI_DOUBTFUL;
}

/* Cones with more rows come first. Each new dimension has room for one source, and in the ordinary
 * rows' span, sources are at right angles and independent. */
static const icai_verdict *judge_cones(icai_call *call, const examination *exam)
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
static bool is_far_in_most_columns(const examination *exam, int64_t row)
{
    int64_t far = 0;
    for (int64_t col = 0; col < exam->r.cols; col++)
        far += fabs(ICAI_AT(exam->r, row, col)) >= FILL_SPREADS;
    return 2 * far > exam->z.cols;
}

static void suspect_all_but_sources(icai_call *call, examination *exam)
{
    const icai_verdict *verdicts = judge_cones(call, exam);
    for (int64_t j = 0; j < exam->z.rows; j++) {
        int64_t cone = exam->cones.of_row[j];
        /* Rows that take more directions than sources could are a burst, if there are many. */
        icai_verdict own = cone >= 0                        ? verdicts[cone]
                           : exam->cones.strays >= FEW_ROWS ? ICAI_FAULTY
                                                            : ICAI_DOUBTFUL;
        exam->suspect[j] |= own != ICAI_SOUND;
        exam->proven[j] =
            own == ICAI_FAULTY && (exam->bulk.whole || is_far_in_most_columns(exam, j));
    }
}

/* The rows without fill values are a group if there are enough of them, and they lie about their
 * own mean within FAR times the bulk's spread. */
static void suspect_all_but_groups(icai_call *call, examination *exam)
{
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
    bool scattered = spread > FAR * FAR * (double)(count * mean.cols);
    for (int64_t j = 0; j < exam->z.rows; j++) {
        exam->suspect[j] |= scattered || count <= FEW_ROWS || reach > FURTHEST_CLUSTER;
        exam->proven[j] = scattered || count <= LONE_ROWS;
    }
}

/* The weighted scatter of the chosen distant rows, or of the others. */
static icai_mat scatter_of(icai_call *call, const examination *exam, const bool *chosen,
                           bool wanted)
{
    icai_mat shares = icai_zeros(call, 1, exam->z.rows);
    for (int64_t j = 0; j < shares.cols; j++)
        shares.values[j] = (chosen[j] == wanted) * ICAI_AT(exam->weights, 0, j) / exam->weight;
    return icai_product(call, icai_transposed(exam->z),
                        icai_scale_rows_cols(call, shares, exam->z, ICAI_NONE));
}

/* Whether the chosen rows hold much of the variance in some direction. Otherwise a fit bears them.
 */
static bool dominate(icai_call *call, const examination *exam, const bool *chosen)
{
    icai_mat covariance = scatter_of(call, exam, chosen, false);
    icai_add(covariance, 1, exam->ordinary.covariance);
    icai_eigen sound = icai_eigen_of(call, covariance);
    for (int64_t k = 0; k < sound.values.cols; k++)
        sound.values.values[k] = fmax(sound.values.values[k], 1);
    icai_mat whitener = icai_principal_whitener(call, sound, sound.values.cols);
    icai_mat relative = icai_product_t(
        call, icai_product(call, whitener, scatter_of(call, exam, chosen, true)), whitener);
    return icai_eigen_of(call, relative).values.values[0] > HARMFUL;
}

/* Rows are left out if they dominate, and some are proven faults and far; or as fill values. */
static icai_verdict verdict_on(icai_call *call, examination *exam)
{
    if (!dominate(call, exam, exam->suspect))
        return ICAI_SOUND;
    bool fills = false, far = false;
    double others = 0;
    for (int64_t j = 0; j < exam->z.rows; j++) {
        bool other = exam->suspect[j] && !exam->filled[j];
        fills |= exam->filled[j];
        far |= other && exam->proven[j] && exam->lengths.values[j] >= FAR;
        others += other * ICAI_AT(exam->weights, 0, j);
    }
    if (far && exam->gap && others <= MOST_FAULTS * exam->weight)
        return ICAI_FAULTY;
    if (!fills)
        return ICAI_DOUBTFUL;
    memcpy(exam->suspect, exam->filled, (size_t)exam->z.rows * sizeof(bool));
    return ICAI_FAULTY;
}

static const icai_fence *fence_at(icai_call *call, const icai_bulk_frame *bulk, double radius,
                                  icai_mat spared_axes)
{
    icai_mat factors = icai_scale_rows_cols(call, ICAI_NONE, bulk->whitener,
                                            icai_scaled(call, bulk->scale, 1 / radius));
    return icai_new_fence(call, bulk->center, factors,
                          spared_axes.rows > 0 ? icai_product(call, spared_axes, factors)
                                               : icai_zeros(call, 0, factors.cols));
}

/* The fence moves out past the sound rows if all the suspects are further. Otherwise it spares the
 * cones that hold no suspect. */
static const icai_fence *fence_around_sound_rows(icai_call *call, const examination *exam)
{
    const icai_cones *cones = &exam->cones;
    bool *tainted = ICAI_NEW(call, bool, cones->axes.rows);
    double nearest_suspect = INFINITY, furthest_sound = 0;
    for (int64_t j = 0; j < exam->z.rows; j++) {
        if (!exam->suspect[j]) {
            furthest_sound = fmax(furthest_sound, exam->lengths.values[j]);
            continue;
        }
        nearest_suspect = fmin(nearest_suspect, exam->lengths.values[j]);
        if (cones->of_row[j] >= 0)
            tainted[cones->of_row[j]] = true;
    }
    if (furthest_sound > 0 && 2 * furthest_sound < nearest_suspect)
        return fence_at(call, &exam->bulk, sqrt(furthest_sound) * sqrt(nearest_suspect), ICAI_NONE);
    int64_t *spared = ICAI_NEW(call, int64_t, cones->axes.rows), count = 0;
    for (int64_t c = 0; c < cones->axes.rows; c++)
        if (!tainted[c])
            spared[count++] = c;
    return fence_at(call, &exam->bulk, exam->radius,
                    icai_rows_in_order(call, cones->axes, spared, count));
}

static icai_mat suspect_columns(icai_call *call, const examination *exam)
{
    icai_mat marks = icai_zeros(call, 1, exam->r.cols);
    for (int64_t j = 0; j < exam->r.rows; j++) {
        double bound =
            fmax(LEAST_MARGIN, STANDS_OUT * icai_largest_magnitude(icai_row(exam->r, j)));
        for (int64_t col = 0; exam->suspect[j] && col < marks.cols; col++)
            if (fabs(ICAI_AT(exam->r, j, col)) >= bound)
                marks.values[col] = 1;
    }
    return marks;
}

/* Samples the distant rows; false if there are none. Without a gap, those past FAR are taken. */
static bool find_distant_rows(icai_call *call, icai_column_stats *stats, examination *exam)
{
    double unit = exam->unit = sqrt((double)exam->bulk.whitener.rows) + LEAST_MARGIN;
    const icai_fence *metric = fence_at(call, &exam->bulk, unit, ICAI_NONE);
    const icai_shells *shells = icai_count_shells(call, &stats->rows, metric);
    int64_t first = find_gap(shells, (double)stats->used, exam->weight);
    exam->gap = first < ICAI_SHELLS;
    if (!exam->gap)
        first = (int64_t)ceil(2 * log2(FAR / unit));
    exam->radius = unit * exp2((double)first / 2);
    for (int64_t s = first; s < ICAI_SHELLS; s++)
        exam->share += shells->rows[s] / (double)stats->used;
    if (exam->share == 0 || exam->share > ICAI_MOST_DISTANT)
        return false;
    icai_mat distant = icai_sample_shells(call, &stats->rows, metric, shells, first);
    exam->weights = icai_col(distant, distant.cols - 1);
    exam->r = icai_in_frame(call, &exam->bulk, distant);
    exam->z = icai_product_t(call, exam->r, exam->bulk.whitener);
    exam->lengths = icai_row_lengths(call, exam->z);
    exam->unnatural = icai_largest_magnitude(exam->lengths) >= NATURAL_REACH ||
                      shells->rows[first] < EMPTY * exam->share * (double)stats->used;
    return true;
}

/* Whether sound rows are worth a second opinion from a fit without them. Light tails cannot have
 * misled the tests, and a source that is all peaks, like blinks, would leave only shreds to fit. */
static bool merits_refit(icai_call *call, const examination *exam)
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

static icai_outsiders outsiders(icai_call *call, const examination *exam, const icai_fence *fence,
                                double most)
{
    return (icai_outsiders){fence, (int64_t)ceil(most), suspect_columns(call, exam)};
}

icai_finding icai_examine_rows(icai_call *call, icai_column_stats *stats, icai_structure structure)
{
    icai_mark mark = icai_here(call);
    examination exam = {icai_find_bulk(call, stats),
                        .weight = stats->weight * stats->rows.weight_factor};
    if (exam.bulk.whitener.rows == 0 || !find_distant_rows(call, stats, &exam)) {
        icai_rewind(call, mark);
        return (icai_finding){};
    }
    exam.ordinary = icai_ordinary_rows(call, &exam.bulk, exam.radius);
    exam.cones = icai_group_in_cones(call, exam.z, exam.radius);
    exam.filled = ICAI_NEW(call, bool, exam.z.rows);
    exam.suspect = ICAI_NEW(call, bool, exam.z.rows);
    exam.proven = ICAI_NEW(call, bool, exam.z.rows);
    icai_finding found = {};
    memset(exam.suspect, true, (size_t)exam.z.rows * sizeof(bool));
    for (int64_t c = 0; c < exam.cones.axes.rows; c++)
        exam.unnatural |= is_pop(call, &exam, c) || holds_fill_value(&exam, exam.cones.furthest[c]);
    if (!exam.unnatural || !dominate(call, &exam, exam.suspect))
        return found;
    if (structure == ICAI_SOURCES) {
        double radius = fmin(exam.radius, ORDINARY_REACH * exam.unit);
        found.distant = outsiders(call, &exam, fence_at(call, &exam.bulk, radius, ICAI_NONE),
                                  (double)stats->used);
    }
    for (int64_t j = 0; j < exam.z.rows; j++)
        exam.suspect[j] = exam.filled[j] = holds_fill_value(&exam, j);
    (structure == ICAI_SOURCES ? suspect_all_but_sources : suspect_all_but_groups)(call, &exam);
    found.verdict = verdict_on(call, &exam);
    if (found.verdict == ICAI_SOUND ? !merits_refit(call, &exam)
                                    : dominate(call, &exam, exam.proven))
        found.distant = (icai_outsiders){};
    if (found.verdict != ICAI_SOUND)
        found.suspects = outsiders(call, &exam, fence_around_sound_rows(call, &exam),
                                   exam.share * (double)stats->used);
    return found;
}

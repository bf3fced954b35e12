#include "pass/faults.h"

#include "pass/shapes.h"

#include <math.h>

/* More rows than this share are a part of the data, unless they hold fill values. */
constexpr double MOST_FAULTS = 0.125;

/* A column stands out in a row if it has this share of the row's largest value, in spreads. */
constexpr double STANDS_OUT = 0.25;

/* Rows are left out if they dominate, and some are proven faults and far; or as fill values. */
static icai_verdict verdict_on(icai_call *call, icai_examination *exam)
{
    if (!icai_dominate(call, exam, exam->suspect))
        return ICAI_SOUND;
    bool fills = false, far = false;
    double others = 0;
    for (int64_t j = 0; j < exam->z.rows; j++) {
        bool other = exam->suspect[j] && !exam->filled[j];
        fills |= exam->filled[j];
        far |= other && exam->proven[j] && exam->lengths.values[j] >= ICAI_FAR;
        others += other * ICAI_AT(exam->weights, 0, j);
    }
    if (far && exam->gap && others <= MOST_FAULTS * exam->weight)
        return ICAI_FAULTY;
    if (!fills)
        return ICAI_DOUBTFUL;
    memcpy(exam->suspect, exam->filled, (size_t)exam->z.rows * sizeof(bool));
    return ICAI_FAULTY;
}

/* The fence moves out past the sound rows if all the suspects are further. Otherwise it spares the
 * cones that hold no suspect. */
static const icai_fence *fence_around_sound_rows(icai_call *call, const icai_examination *exam)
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
        return icai_fence_at(call, &exam->bulk, sqrt(furthest_sound) * sqrt(nearest_suspect),
                             ICAI_NONE);
    int64_t *spared = ICAI_NEW(call, int64_t, cones->axes.rows), count = 0;
    for (int64_t c = 0; c < cones->axes.rows; c++)
        if (!tainted[c])
            spared[count++] = c;
    return icai_fence_at(call, &exam->bulk, exam->radius,
                         icai_rows_in_order(call, cones->axes, spared, count));
}

static icai_mat suspect_columns(icai_call *call, const icai_examination *exam)
{
    icai_mat marks = icai_zeros(call, 1, exam->r.cols);
    for (int64_t j = 0; j < exam->r.rows; j++) {
        double bound =
            fmax(ICAI_LEAST_MARGIN, STANDS_OUT * icai_largest_magnitude(icai_row(exam->r, j)));
        for (int64_t col = 0; exam->suspect[j] && col < marks.cols; col++)
            if (fabs(ICAI_AT(exam->r, j, col)) >= bound)
                marks.values[col] = 1;
    }
    return marks;
}

static icai_outsiders outsiders(icai_call *call, const icai_examination *exam,
                                const icai_fence *fence, double most)
{
    return (icai_outsiders){fence, (int64_t)ceil(most), suspect_columns(call, exam)};
}

icai_finding icai_examine_rows(icai_call *call, icai_column_stats *stats, icai_structure structure)
{
    icai_mark mark = icai_here(call);
    icai_examination exam = {icai_find_bulk(call, stats),
                             .weight = stats->weight * stats->rows.weight_factor};
    if (exam.bulk.whitener.rows == 0 || !icai_find_distant_rows(call, stats, &exam) ||
        !icai_may_be_unnatural(&exam)) {
        icai_rewind(call, mark);
        return (icai_finding){};
    }
    exam.ordinary = icai_ordinary_rows(call, &exam.bulk, exam.radius);
    exam.cones = icai_group_in_cones(call, exam.z, exam.radius, exam.ordinary.off_span.rows);
    exam.filled = ICAI_NEW(call, bool, exam.z.rows);
    exam.suspect = ICAI_NEW(call, bool, exam.z.rows);
    exam.proven = ICAI_NEW(call, bool, exam.z.rows);
    icai_finding found = {};
    memset(exam.suspect, true, (size_t)exam.z.rows * sizeof(bool));
    if (!(exam.unnatural || icai_has_pop_or_fill(call, &exam)) ||
        !icai_dominate(call, &exam, exam.suspect))
        return found;
    if (structure == ICAI_SOURCES) {
        double radius = fmin(exam.radius, ICAI_ORDINARY_REACH * exam.unit);
        found.distant = outsiders(call, &exam, icai_fence_at(call, &exam.bulk, radius, ICAI_NONE),
                                  (double)stats->used);
    }
    (structure == ICAI_SOURCES ? icai_suspect_all_but_sources : icai_suspect_all_but_groups)(call,
                                                                                             &exam);
    found.verdict = verdict_on(call, &exam);
    if (found.verdict == ICAI_SOUND ? !icai_merits_refit(call, &exam)
                                    : exam.untold || icai_dominate(call, &exam, exam.proven))
        found.distant = (icai_outsiders){};
    if (found.verdict != ICAI_SOUND)
        found.suspects = outsiders(call, &exam, fence_around_sound_rows(call, &exam),
                                   exam.share * (double)stats->used);
    return found;
}

/* The rows that lie far from the bulk, and what is known of each as they are judged. */
#ifndef ICAI_EXAMINATION_H
#define ICAI_EXAMINATION_H

#include "pass/cones.h"
#include "pass/ordinary.h"

/* Far rows are never more than this share: the rest of them define the bulk. */
constexpr double ICAI_MOST_DISTANT = 0.25;

/* Distances are in deviations of the bulk. EEG, ECG, speech and gene expression reach about 100,
 * so nothing nearer than this is left out, unless it is a fill value. */
constexpr double ICAI_FAR = 256;

/* No fence is nearer than the root of the columns plus this. A Gaussian row passes it less than
 * once in a million. */
constexpr double ICAI_LEAST_MARGIN = 4;

/* In radii of a Gaussian bulk. A fault that hides among heavy tails is still further than this. */
constexpr double ICAI_ORDINARY_REACH = 4;

/* Enough that a share of them is more than chance. */
constexpr double ICAI_MANY_ROWS = 30;

typedef enum icai_verdict {
    ICAI_SOUND,
    ICAI_DOUBTFUL, /* a fit without them may clear them */
    ICAI_UNTOLD,   /* they look like a fault and like a source, and would to that fit too */
    ICAI_FAULTY
} icai_verdict;

typedef struct icai_examination {
    icai_bulk_frame bulk;
    double radius;  /* the rows beyond it are the distant ones */
    double unit;    /* the radius of a Gaussian bulk */
    bool gap;       /* few rows lie just beyond it */
    bool unnatural; /* they are further out, or more apart, than recordings come */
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
    bool untold;   /* some have that verdict */
} icai_examination;

/* Samples the distant rows; false if there are none. Without a gap, those past ICAI_FAR are taken.
 */
bool icai_find_distant_rows(icai_call *call, icai_column_stats *stats, icai_examination *exam);

/* Whether the chosen rows hold much of the variance in some direction. If not, a fit bears them. */
bool icai_dominate(icai_call *call, const icai_examination *exam, const bool *chosen);

const icai_fence *icai_fence_at(icai_call *call, const icai_bulk_frame *bulk, double radius,
                                icai_mat spared_axes);

#endif

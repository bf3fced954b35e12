/* Telling faults from structure among the rows that lie far from the bulk. docs/reliability.md
 * gives the reasons for each test. */
#ifndef ICAI_FAULTS_H
#define ICAI_FAULTS_H

#include "pass/column_stats.h"

/* What a stage looks for, and so what distant rows may rightly be. */
typedef enum icai_structure {
    ICAI_SOURCES, /* the peaks of a source */
    ICAI_GROUPS   /* a cluster, or the far end of a regression */
} icai_structure;

typedef enum icai_verdict { ICAI_SOUND, ICAI_DOUBTFUL, ICAI_FAULTY } icai_verdict;

typedef struct icai_finding {
    icai_verdict verdict;
    icai_outsiders suspects; /* unless the verdict is sound */
    icai_outsiders
        distant; /* among sources: every distant row, if they dominate and are not proven faults */
} icai_finding;

/* Far rows are never more than this share: the rest of them define the bulk. */
constexpr double ICAI_MOST_DISTANT = 0.25;

icai_finding icai_examine_rows(icai_call *call, icai_column_stats *stats, icai_structure structure);

#endif

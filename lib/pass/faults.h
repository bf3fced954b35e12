/* Telling faults from structure among the rows that lie far from the bulk. docs/reliability.md
 * gives the reasons for each test. */
#ifndef ICAI_FAULTS_H
#define ICAI_FAULTS_H

#include "pass/examination.h"

/* What a stage looks for, and so what distant rows may rightly be. */
typedef enum icai_structure {
    ICAI_SOURCES, /* the peaks of a source */
    ICAI_GROUPS   /* a cluster, or the far end of a regression */
} icai_structure;

typedef struct icai_finding {
    icai_verdict verdict;
    icai_outsiders suspects; /* unless the verdict is sound */
    icai_outsiders
        distant; /* among sources: every distant row, if they dominate and are not proven faults */
} icai_finding;

icai_finding icai_examine_rows(icai_call *call, icai_column_stats *stats, icai_structure structure);

#endif

/* Distant rows grouped by their direction, in the bulk's coordinates z. */
#ifndef ICAI_CONES_H
#define ICAI_CONES_H

#include "linalg/matrix.h"

typedef struct icai_cones {
    icai_mat axes;     /* a unit row for each cone, the furthest-reaching first */
    int64_t *members;  /* how many rows each has */
    int64_t *furthest; /* its furthest row */
    double *reach;     /* the distance of that row */
    int64_t *of_row;   /* -1 for a row that is in none, since the rows take too many directions */
    int64_t strays;    /* how many those are */
} icai_cones;

/* The cones are those of a fence with this radius. `rare` is the number of dimensions that only
 * the distant rows have. */
icai_cones icai_group_in_cones(icai_call *call, icai_mat z, double radius, int64_t rare);

/* The distance of a row from the line through a direction. */
double icai_distance_from_line(icai_mat row, icai_mat direction);

#endif

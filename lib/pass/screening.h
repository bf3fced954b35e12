/* The rows that a fit uses: those of the data, less any that are faults. */
#ifndef ICAI_SCREENING_H
#define ICAI_SCREENING_H

#include "pass/faults.h"

/* For a fit, which needs two rows, and some variance in x and in any y. A distant group of rows is
 * taken for a cluster. */
icai_column_stats *icai_stats_of_data(icai_call *call, const ica_data *data, bool with_criteria,
                                      icai_detail detail);

/* The general form. `earlier`, unless NULL, is a model's fence. If it leaves out some of
 * these rows, it stands, so that stages which build on each other use the same rows. */
icai_column_stats *icai_screened_stats(icai_call *call, icai_rows rows, icai_detail detail,
                                       icai_structure structure, const icai_fence *earlier);

/* The statistics of the rows inside a fence, which takes the place of any earlier one. */
icai_column_stats *icai_stats_inside(icai_call *call, const icai_column_stats *all,
                                     const icai_fence *fence);

/* Whether some of the rows are outside a fence, but no more than can be faults. */
bool icai_leaves_out_a_few(icai_call *call, icai_column_stats *all, const icai_fence *fence);

/* Returns the statistics without these rows. If they may not be left out, or others have been
 * already, it returns `stats`, and names them there as dominant. */
icai_column_stats *icai_set_aside(icai_call *call, icai_column_stats *stats, icai_outsiders which,
                                  bool may_leave_out);

/* The statistics of the rows that a model's fence keeps. They are `all` itself if it keeps every
 * row, cannot read these columns, or leaves out so many that they must be other data. */
icai_column_stats *icai_stats_within(icai_call *call, icai_column_stats *all,
                                     const icai_fence *fence);

/* Examines rows in which a fit has met a sign of faults that the columns did not show. Returns new
 * statistics if it may leave rows out, and does; otherwise `stats`, with any doubts added. */
icai_column_stats *icai_reexamine(icai_call *call, icai_column_stats *stats,
                                  icai_structure structure, bool may_leave_out);

#endif

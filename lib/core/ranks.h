/* Everything that processes say to each other, built on the host's one sum callback.
 * On a single process these do nothing. */
#ifndef ICAI_RANKS_H
#define ICAI_RANKS_H

#include "core/call.h"

void icai_sum_over_ranks(icai_call *call, double *values, int64_t count);
void icai_max_over_ranks(icai_call *call, double *values, int64_t count);

/* For a result that each rank computes by itself, and that another machine or library might round
 * otherwise. Ranks mostly agree, so it only enters a fingerprint that rides on the next sum. If
 * those ever differ, the call begins again, and this time every rank takes rank 0's values. */
void icai_agree(icai_call *call, double *values, int64_t count);

/* The sum of a count over the ranks before this one, and over all of them. */
void icai_count_over_ranks(icai_call *call, int64_t own, int64_t *before, int64_t *total);

bool icai_true_on_all_ranks(icai_call *call, bool own);

/* Fails on every rank unless all have these columns, and the same options, but for those that only
 * concern their own machine. */
void icai_require_same_task(icai_call *call, int64_t variables, int64_t criteria);

/* The last exchange of a call: if any rank has failed, all take its status and message. */
void icai_end_with_ranks(icai_call *call);

#endif

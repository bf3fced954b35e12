#include "core/ranks.h"

#include "core/numbers.h"

#include <inttypes.h>
#include <math.h>

/* The largest power of two that MPI's int counts can hold. */
constexpr int64_t LONGEST_SUM = 1 << 30;

/* The count that a rank announces when its call is over. */
enum { NO_MORE = -1 };

static ica_status host_sum(icai_call *call, double *values, int64_t count)
{
    for (int64_t done = 0; done < count; done += LONGEST_SUM) {
        int code =
            call->ranks.sum(call->ranks.user, values + done, icai_min(count - done, LONGEST_SUM));
        if (code != 0)
            return icai_refuse(call->ctx, ICA_ERR_CALLBACK,
                               "the sum across processes failed with code %d", code);
    }
    return ICA_OK;
}

/* Spreads the status and message of the first rank that failed. It allocates nothing, since the
 * failure may be a lack of memory. */
static ica_status share_failure(icai_call *call)
{
    int64_t failed_rank = 0;
    double status = 0;
    for (; failed_rank < call->ranks.size; failed_rank++) {
        status = failed_rank == call->ranks.rank ? call->status : ICA_OK;
        if (host_sum(call, &status, 1) != ICA_OK)
            return ICA_ERR_CALLBACK;
        if (status != ICA_OK)
            break;
    }
    double letters[ICAI_MESSAGE_SIZE] = {};
    char message[ICAI_MESSAGE_SIZE] = {};
    for (int i = 0; failed_rank == call->ranks.rank && call->ctx->message[i]; i++)
        letters[i] = (unsigned char)call->ctx->message[i];
    if (host_sum(call, letters, ICAI_MESSAGE_SIZE) != ICA_OK)
        return ICA_ERR_CALLBACK;
    for (int i = 0; i < ICAI_MESSAGE_SIZE - 1; i++)
        message[i] = (char)(unsigned char)letters[i];
    return icai_refuse(call->ctx, (ica_status)status, "rank %" PRId64 ": %s", failed_rank, message);
}

/* Opens every exchange. A rank that has failed cannot know the length of the others' next sum, but
 * it can always join this one, whose length is fixed. The ranks also compare a token, such as the
 * length to come: it is the same on all just when the pieces of its hash have no variance. With
 * pieces of 12 bits, the squared sums are exact for up to 23,000 ranks. */
static ica_status synchronise(icai_call *call, uint64_t token, const char *what)
{
    uint64_t hash = icai_hash(call->fingerprint, token);
    double high = (double)(hash >> 52), low = (double)(hash & 0xFFF),
           size = (double)call->ranks.size;
    double header[] = {call->status != ICA_OK, high, high * high, low, low * low};
    ica_status status = host_sum(call, header, ICAI_LENGTH(header));
    if (status == ICA_OK && header[0] > 0)
        status = share_failure(call);
    if (status == ICA_OK &&
        (header[1] * header[1] != size * header[2] || header[3] * header[3] != size * header[4])) {
        status = icai_refuse(call->ctx, ICA_ERR_ARGUMENT, "the processes differ in %s", what);
        call->disagreed = true;
    }
    call->ranks_know_status = status != ICA_OK;
    return status;
}

static const char *const NEXT_STEP = "their next step: all must make the same call";

void icai_sum_over_ranks(icai_call *call, double *values, int64_t count)
{
    if (call->ranks.size == 1 || count == 0)
        return;
    icai_require(call, synchronise(call, (uint64_t)count, NEXT_STEP));
    ica_status status = host_sum(call, values, count);
    call->ranks_know_status = status != ICA_OK;
    icai_require(call, status);
}

static uint64_t hash_of_options(const icai_options *options)
{
    uint64_t hash = 0;
    for (int64_t i = 0; ica_option_at(i); i++) {
        const icai_option *option = icai_option_named(ica_option_at(i)->key);
        if (icai_concerns_machine(option))
            continue;
        const icai_setting *setting = icai_setting_of(options, option);
        uint64_t real;
        memcpy(&real, &setting->real, sizeof real);
        hash = icai_hash(hash, real) + setting->automatic;
        hash = icai_hash(hash, (uint64_t)(setting->integer ^ setting->matrix.cols));
    }
    return hash;
}

void icai_require_same_task(icai_call *call, int64_t variables, int64_t criteria)
{
    if (call->ranks.size == 1)
        return;
    uint64_t columns = icai_hash((uint64_t)variables, (uint64_t)criteria);
    icai_require(call, synchronise(call, columns, "their numbers of columns"));
    icai_require(call, synchronise(call, hash_of_options(call->options), "their options"));
}

void icai_end_with_ranks(icai_call *call)
{
    if (call->ranks.size > 1 && !call->ranks_know_status)
        call->status = synchronise(call, (uint64_t)NO_MORE, NEXT_STEP);
}

void icai_agree(icai_call *call, double *values, int64_t count)
{
    if (call->ranks.size == 1)
        return;
    if (call->follows_rank_0) {
        if (call->ranks.rank != 0)
            memset(values, 0, (size_t)count * sizeof *values);
        icai_sum_over_ranks(call, values, count);
        return;
    }
    uint64_t sum = 0, bits;
    for (int64_t i = 0; i < count; i++) {
        memcpy(&bits, &values[i], sizeof bits);
        sum += icai_hash(bits, (uint64_t)i);
    }
    call->fingerprint = icai_hash(call->fingerprint, sum);
}

/* Every rank's values, one rank after another. */
static const double *gather(icai_call *call, const double *values, int64_t count)
{
    double *all = ICAI_NEW(call, double, call->ranks.size *count);
    memcpy(all + call->ranks.rank * count, values, (size_t)count * sizeof *values);
    icai_sum_over_ranks(call, all, call->ranks.size * count);
    return all;
}

void icai_max_over_ranks(icai_call *call, double *values, int64_t count)
{
    if (call->ranks.size == 1 || count == 0)
        return;
    icai_mark mark = icai_here(call);
    const double *all = gather(call, values, count);
    for (int64_t i = 0; i < call->ranks.size * count; i++)
        values[i % count] = fmax(values[i % count], all[i]);
    icai_rewind(call, mark);
}

void icai_count_over_ranks(icai_call *call, int64_t own, int64_t *before, int64_t *total)
{
    const double *counts = gather(call, &(double){(double)own}, 1);
    *total = 0;
    for (int64_t rank = 0; rank < call->ranks.size; rank++) {
        if (rank == call->ranks.rank)
            *before = *total;
        *total += (int64_t)counts[rank];
    }
}

bool icai_true_on_all_ranks(icai_call *call, bool own)
{
    double false_on = !own;
    icai_sum_over_ranks(call, &false_on, 1);
    return false_on == 0;
}

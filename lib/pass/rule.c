#include "pass/rule.h"

#include "core/ranks.h"

static int64_t most_factors(const icai_rule *rule)
{
    int64_t most = 1; /* for any slopes */
    for (int64_t c = 0; c < rule->clusters; c++)
        most = icai_max(most, rule->costs[c].factors.rows);
    return most;
}

static bool projects(const icai_quadric *quadric)
{
    return quadric->factors.rows > 0 || quadric->slopes.values;
}

icai_access icai_rule_access(const icai_rule *rule)
{
    for (int64_t c = 0; rule && c < rule->clusters; c++)
        if (projects(&rule->costs[c]))
            return ICAI_WHOLE;
    return ICAI_BY_PANELS;
}

static int64_t offset_columns(const icai_rule *rule)
{
    return icai_rule_access(rule) == ICAI_WHOLE ? rule->scale.cols : 0;
}

int64_t icai_rule_scratch(const icai_rule *rule)
{
    return rule ? 2 * rule->clusters + offset_columns(rule) + most_factors(rule) +
                      (rule->costs->terms ? ICAI_DENSITY_SCRATCH : 0)
                : 0;
}

int64_t icai_rule_work(const icai_rule *rule)
{
    return rule ? rule->clusters * (64 + 2 * rule->scale.cols * (4 + most_factors(rule))) : 0;
}

/* A quadric that projects is given all its columns at once. */
static void add_costs(const icai_quadric *quadric, icai_mat scale, const icai_tile *tile,
                      icai_panel strip, double *scratch, double *cost)
{
    const icai_kernels *kernels = tile->kernels;
    icai_frame frame =
        icai_frame_from((icai_frame){quadric->center.values, scale.values}, strip.first);
    int64_t factors = quadric->factors.rows;
    double *offsets = projects(quadric) ? scratch : nullptr;
    if (strip.first == 0)
        kernels->fill(quadric->bias, ICAI_STRIP, cost);
    if (quadric->weights.values)
        kernels->squares(strip.values, strip.count, frame, quadric->weights.values + strip.first,
                         ICAI_STRIP, offsets, cost, tile->ahead);
    else if (offsets)
        kernels->center(strip.values, strip.count, frame, nullptr, ICAI_STRIP, offsets);
    if (!offsets)
        return;
    double *projected = ICAI_COLUMN(scratch, scale.cols);
    if (quadric->slopes.values) {
        kernels->combine(quadric->slopes.values, 1, scale.cols, offsets, ICAI_STRIP, projected,
                         tile->ahead);
        for (int j = 0; j < ICAI_STRIP; j++)
            cost[j] += projected[j];
    }
    if (factors > 0) {
        kernels->combine(quadric->factors.values, factors, scale.cols, offsets, ICAI_STRIP,
                         projected, tile->ahead);
        if (quadric->terms)
            kernels->density_costs(quadric->terms, projected, factors, ICAI_STRIP,
                                   ICAI_COLUMN(projected, factors), cost);
        else
            kernels->squares(projected, factors, (icai_frame){}, quadric->signs.values, ICAI_STRIP,
                             nullptr, cost, tile->ahead);
    }
}

/* Leaves the costs in the first columns of `scratch`. A strip stays in the nearest cache while all
 * the clusters read it. */
static double *all_costs(const icai_rule *rule, const icai_tile *tile, double *scratch)
{
    ICAI_EACH_PANEL (panel, tile, 0, rule->scale.cols)
        for (int64_t at = 0; at < tile->rows; at += ICAI_STRIP)
            for (int64_t c = 0; c < rule->clusters; c++)
                add_costs(&rule->costs[c], rule->scale, tile,
                          (icai_panel){panel.first, panel.count, panel.values + at},
                          ICAI_COLUMN(scratch, 2 * rule->clusters), ICAI_COLUMN(scratch, c) + at);
    return scratch;
}

icai_memberships icai_memberships_of(const icai_rule *rule, const icai_tile *tile, double *scratch)
{
    icai_memberships tile_u = {all_costs(rule, tile, scratch), ICAI_COLUMN(scratch, rule->clusters),
                               0};
    tile_u.entropy = tile->kernels->memberships(tile_u.memberships, rule->clusters, rule->fuzzifier,
                                                tile->weights, tile->rows, tile_u.weights);
    return tile_u;
}

const double *icai_part_weights(const icai_part *part, const icai_tile *tile, double *scratch)
{
    if (!part->rule)
        return tile->weights;
    return ICAI_COLUMN(icai_memberships_of(part->rule, tile, scratch).weights, part->cluster);
}

typedef struct tabulation {
    const icai_rule *rule;
    bool memberships;
    ica_matrix out;
} tabulation;

static bool tabulate_tile(const void *job, const icai_tile *tile)
{
    const tabulation *table = job;
    const double *columns = tile->weights;
    if (table->rule)
        columns = table->memberships
                      ? icai_memberships_of(table->rule, tile, tile->scratch).memberships
                      : all_costs(table->rule, tile, tile->scratch);
    return tile->kernels->store(columns, &table->out, tile->first, tile->count);
}

static void write_table(icai_call *call, icai_rows *rows, tabulation table)
{
    icai_run_pass(call, rows,
                  &(icai_pass){tabulate_tile, &table, .scratch = icai_rule_scratch(table.rule),
                               .work = icai_rule_work(table.rule),
                               .access = icai_rule_access(table.rule)});
}

void icai_write_memberships(icai_call *call, icai_rows *rows, const icai_rule *rule, ica_matrix out)
{
    write_table(call, rows, (tabulation){rule, true, out});
}

static bool mix_tile(const void *job, const icai_tile *tile)
{
    const tabulation *table = job;
    double *out = tile->scratch, *costs = all_costs(table->rule, tile, ICAI_COLUMN(out, 1));
    tile->kernels->log_mixture(costs, table->rule->clusters, tile->rows, out);
    return tile->kernels->store(out, &table->out, tile->first, tile->count);
}

void icai_write_log_mixture(icai_call *call, icai_rows *rows, const icai_rule *rule, ica_matrix out)
{
    icai_run_pass(call, rows,
                  &(icai_pass){mix_tile, &(tabulation){rule, .out = out},
                               .scratch = 1 + icai_rule_scratch(rule),
                               .work = icai_rule_work(rule)});
}

static icai_mat tabulate(icai_call *call, icai_rows *sample, const icai_rule *rule,
                         bool memberships)
{
    icai_mat all = icai_transposed(icai_zeros(call, rule->clusters, sample->total));
    icai_mat own = icai_row_range(all, sample->first, sample->count);
    write_table(call, sample, (tabulation){rule, memberships, icai_view_of(own)});
    icai_sum_over_ranks(call, all.values, all.rows * all.cols);
    return all;
}

icai_mat icai_tabulate_costs(icai_call *call, icai_rows *sample, const icai_rule *rule)
{
    return tabulate(call, sample, rule, false);
}

icai_mat icai_tabulate_memberships(icai_call *call, icai_rows *sample, const icai_rule *rule)
{
    return tabulate(call, sample, rule, true);
}

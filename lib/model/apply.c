/* Transforming rows: to sources, back, without some components, and to memberships. */
#include "core/progress.h"
#include "core/run.h"
#include "core/view.h"
#include "model/affine.h"

#include <inttypes.h>

/* Up to here, mapping row by row beats filling a tile. */
enum { MOST_ROWS_ONE_BY_ONE = 24 };

typedef struct request {
    const ica_model *model;
    int64_t cluster;
    const ica_matrix *in;
    const ica_matrix *y;
    const ica_matrix *out;
    const int64_t *components;
    int64_t count;
} request;

typedef struct mapping {
    icai_affine map;
    const ica_matrix *out;
    icai_mat mixing; /* of the components to remove */
} mapping;

/* out = map(row) */
static bool reduce_tile(const void *shared, const icai_tile *tile)
{
    const mapping *job = shared;
    double *mapped = tile->scratch;
    icai_apply_affine(&job->map, tile, ICAI_COLUMN(mapped, job->map.matrix.rows), mapped);
    return icai_is_sound(tile) && tile->kernels->store(mapped, job->out, tile->first, tile->count);
}

/* The outputs from `first` on, as many as fill a panel. Returns their view. */
static ica_matrix mix_panel(const mapping *job, const icai_tile *tile, icai_mat matrix,
                            const double *in, int64_t first, double *out)
{
    int64_t count = icai_min(ICAI_PANEL, matrix.rows - first);
    tile->kernels->combine(icai_row_range(matrix, first, count).values, count, matrix.cols, in,
                           tile->rows, out, tile->ahead);
    return icai_view_columns(*job->out, first, count);
}

/* The same as reduce_tile(), for a map whose outputs are the many. */
static bool expand_tile(const void *shared, const icai_tile *tile)
{
    const mapping *job = shared;
    const icai_affine *map = &job->map;
    if (map->center.values)
        tile->kernels->center(tile->values, map->matrix.cols,
                              (icai_frame){map->center.values, map->scale.values}, nullptr,
                              tile->rows, tile->values);
    bool finite = true;
    for (int64_t first = 0; first < map->matrix.rows; first += ICAI_PANEL) {
        ica_matrix out = mix_panel(job, tile, map->matrix, tile->values, first, tile->scratch);
        icai_add_offsets(icai_col_range(map->offset, first, out.cols), tile->rows, tile->scratch);
        finite &= tile->kernels->store(tile->scratch, &out, tile->first, tile->count);
    }
    return finite;
}

/* out = x - mixing map(row) */
static bool clean_tile(const void *shared, const icai_tile *tile)
{
    const mapping *job = shared;
    double *mapped = tile->scratch, *rest = ICAI_COLUMN(mapped, job->map.matrix.rows);
    icai_apply_affine(&job->map, tile, rest, mapped);
    bool finite = icai_is_sound(tile);
    for (int64_t first = 0; finite && first < job->mixing.rows; first += ICAI_PANEL) {
        ica_matrix out = mix_panel(job, tile, job->mixing, mapped, first, rest);
        const double *x = icai_panel_at(tile, first, first + out.cols).values;
        for (int64_t at = 0; at < out.cols * ICAI_TILE; at += ICAI_TILE)
            for (int64_t j = at; j < at + tile->rows; j++)
                rest[j] = x[j] - rest[j];
        finite = tile->kernels->store(rest, &out, tile->first, tile->count);
    }
    return finite;
}

static void run_mapping(icai_call *call, icai_rows rows, const char *name, icai_visit_fn visit,
                        mapping job)
{
    icai_mat matrix = job.map.matrix;
    int64_t outputs = visit == clean_tile ? job.mixing.rows : matrix.rows;
    bool expanding = visit == expand_tile;
    icai_require(call, icai_check_output(call->ctx, name, job.out, rows.count, outputs));
    icai_run_pass(call, &rows,
                  &(icai_pass){visit, &job,
                               .scratch = expanding
                                              ? icai_min(outputs, ICAI_PANEL)
                                              : matrix.rows + icai_projection_scratch(matrix.cols),
                               .work = 2 * matrix.rows * (matrix.cols + job.mixing.rows + 8),
                               .access = expanding ? ICAI_WHOLE : ICAI_BY_PANELS});
}

static const icai_cluster *cluster_of(icai_call *call, const request *asked)
{
    icai_require(call, icai_check_cluster(call->ctx, asked->model, asked->cluster));
    return &asked->model->clusters[asked->cluster];
}

static icai_rows rows_of_x(icai_call *call, const request *asked, bool needs_y)
{
    return icai_rows_to_apply(call, asked->model, "x", asked->in, asked->model->variables, asked->y,
                              needs_y);
}

static void transform(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const icai_cluster *cluster = cluster_of(call, asked);
    run_mapping(call, rows_of_x(call, asked, asked->model->kind == ICAI_RESIDUAL), "sources",
                reduce_tile,
                (mapping){icai_source_map(call, asked->model, cluster), .out = asked->out});
}

/* Live use. Whatever it cannot do, or explain, is left to the general way. */
static bool transform_few_rows(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                               const ica_matrix *x, const ica_matrix *sources)
{
    if (!ctx || !model || cluster < 0 || cluster >= model->cluster_count)
        return false;
    const icai_row_map *map = &model->clusters[cluster].row_map;
    if (!x || x->rows > MOST_ROWS_ONE_BY_ONE || model->kind == ICAI_RESIDUAL ||
        !icai_is_plain_view(x, x->rows, map->inputs) ||
        !icai_is_plain_view(sources, x->rows, map->outputs) || icai_is_cancelled(ctx))
        return false;
    ctx->message[0] = '\0';
    return icai_kernels_for(ctx, ICA_FLOAT64)->map_rows(map, x, sources);
}

ica_status ica_transform(ica_ctx *ctx, const ica_model *model, int64_t cluster, const ica_matrix *x,
                         const ica_matrix *y, const ica_matrix *sources)
{
    if (transform_few_rows(ctx, model, cluster, x, sources))
        return ICA_OK;
    return icai_run(ctx, "transform", ICAI_LOCAL, transform,
                    &(request){model, cluster, x, y, .out = sources});
}

static void inverse_transform(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const icai_cluster *cluster = cluster_of(call, asked);
    icai_affine map = {.matrix = cluster->mixing, .offset = cluster->center};
    icai_rows rows = icai_rows_to_apply(call, asked->model, "sources", asked->in, map.matrix.cols,
                                        asked->y, asked->model->kind == ICAI_RESIDUAL);
    if (asked->model->kind == ICAI_RESIDUAL) {
        map.center =
            icai_side_by_side(call, icai_zeros(call, 1, map.matrix.cols), cluster->criteria_center);
        map.scale = icai_side_by_side(
            call, icai_filled(call, 1, map.matrix.cols, 1),
            icai_model_scale(call, asked->model, map.matrix.rows, asked->model->criteria));
        map.matrix = icai_side_by_side(call, map.matrix, cluster->scaled_criteria_mixing);
    }
    run_mapping(call, rows, "x", expand_tile, (mapping){map, .out = asked->out});
}

ica_status ica_inverse_transform(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                 const ica_matrix *sources, const ica_matrix *y,
                                 const ica_matrix *x)
{
    return icai_run(ctx, "inverse_transform", ICAI_LOCAL, inverse_transform,
                    &(request){model, cluster, sources, y, .out = x});
}

static void check_components(icai_call *call, const request *asked, int64_t available)
{
    if (asked->count < 0)
        icai_fail(call, ICA_ERR_ARGUMENT, "the count of components is negative");
    if (asked->count > 0 && !asked->components)
        icai_fail(call, ICA_ERR_ARGUMENT, "components is NULL");
    bool *seen = ICAI_NEW(call, bool, available);
    for (int64_t i = 0; i < asked->count; i++) {
        int64_t component = asked->components[i];
        if (component < 0 || component >= available)
            icai_fail(call, ICA_ERR_ARGUMENT,
                      "there is no component %" PRId64 ": the cluster has %" PRId64
                      ", numbered from 0",
                      component, available);
        if (seen[component])
            icai_fail(call, ICA_ERR_ARGUMENT, "component %" PRId64 " is listed twice", component);
        seen[component] = true;
    }
}

static void remove_components(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const icai_cluster *cluster = cluster_of(call, asked);
    check_components(call, asked, cluster->unmixing.rows);
    icai_affine map = icai_source_map(call, asked->model, cluster);
    map.matrix = icai_rows_in_order(call, map.matrix, asked->components, asked->count);
    icai_mat patterns =
        icai_rows_in_order(call, icai_transposed(cluster->mixing), asked->components, asked->count);
    run_mapping(call, rows_of_x(call, asked, asked->model->kind == ICAI_RESIDUAL), "cleaned",
                clean_tile, (mapping){map, asked->out, icai_copy(call, icai_transposed(patterns))});
}

ica_status ica_remove_components(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                 const int64_t *components, int64_t count, const ica_matrix *x,
                                 const ica_matrix *y, const ica_matrix *cleaned)
{
    return icai_run(ctx, "remove_components", ICAI_LOCAL, remove_components,
                    &(request){model, cluster, x, y, cleaned, components, count});
}

static void share_rows(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    cluster_of(call, asked);
    bool with_criteria = asked->y && asked->model->gate != ICAI_NO_GATE;
    icai_rows rows = rows_of_x(call, asked, with_criteria);
    icai_require(call, icai_check_output(call->ctx, "memberships", asked->out, rows.count,
                                         asked->model->cluster_count));
    icai_write_memberships(call, &rows, icai_rule_of(call, asked->model, with_criteria),
                           *asked->out);
}

ica_status ica_memberships(ica_ctx *ctx, const ica_model *model, const ica_matrix *x,
                           const ica_matrix *y, const ica_matrix *memberships)
{
    return icai_run(ctx, "memberships", ICAI_LOCAL, share_rows,
                    &(request){model, 0, x, y, .out = memberships});
}

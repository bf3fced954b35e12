#include "base/text.h"
#include "data/schema.h"
#include "verbs/verbs.h"
#include "writing/destination.h"

#include <math.h>
#include <string.h>

typedef enum cli_task {
    TASK_SOURCES,
    TASK_MEMBERSHIPS,
    TASK_PREDICT,
    TASK_REMOVE,
    TASK_LIKELIHOOD,
    TASK_INFORMATION
} cli_task;

constexpr int ALL_CLUSTERS = -1;

typedef struct cli_job {
    ica_ctx *ctx;
    ica_model *model;
    cli_task task;
    int64_t cluster;
    GArray *removed; /* of int64_t */
    cli_schema schema;
    cli_dataset data;
    GArray *gaps; /* for each row, whether it had a missing value; empty if none may */
} cli_job;

static void job_clear(cli_job *job)
{
    ica_model_free(job->model);
    g_array_unref(job->removed);
    g_array_unref(job->gaps);
    schema_clear(&job->schema);
    dataset_clear(&job->data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_job, job_clear)

static bool has_array(const cli_job *job, const char *name)
{
    int64_t rows = 0, cols = 0;
    for (int64_t cluster = 0; cluster < ica_model_clusters(job->model); cluster++)
        if (ica_model_shape(job->ctx, job->model, cluster, name, &rows, &cols) == ICA_OK &&
            rows > 0)
            return true;
    return false;
}

static bool is_kind(const cli_job *job, const char *kind)
{
    return strcmp(ica_model_kind(job->model), kind) == 0;
}

static bool includes_cluster(const cli_job *job, int64_t cluster)
{
    return job->cluster == ALL_CLUSTERS || job->cluster == cluster;
}

static bool read_removed(cli_job *job, const char *list, GError **error)
{
    if (job->cluster == ALL_CLUSTERS && ica_model_clusters(job->model) > 1)
        return FAIL(error, EXIT_USAGE,
                    "each cluster has its own components; name one with --cluster");
    job->cluster = MAX(job->cluster, 0);
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        const char *number = g_strstrip(*item);
        number += g_str_has_prefix(number, "IC") || g_str_has_prefix(number, "PC") ? 2 : 0;
        int64_t index;
        if (!read_index("--remove", number, ica_model_components(job->model, job->cluster), &index,
                        error))
            return false;
        for (guint i = 0; i < job->removed->len; i++)
            if (g_array_index(job->removed, int64_t, i) == index)
                return FAIL(error, EXIT_USAGE, "--remove has IC%s twice", number);
        g_array_append_val(job->removed, index);
    }
    return true;
}

static bool read_task(cli_job *job, const char *const *values, GError **error)
{
    static const int flags[] = {[TASK_MEMBERSHIPS] = FLAG_MEMBERSHIPS,
                                [TASK_PREDICT] = FLAG_PREDICT,
                                [TASK_REMOVE] = FLAG_REMOVE,
                                [TASK_LIKELIHOOD] = FLAG_LOG_LIKELIHOOD,
                                [TASK_INFORMATION] = FLAG_INFORMATION};
    for (cli_task task = TASK_MEMBERSHIPS; task < G_N_ELEMENTS(flags); task++) {
        if (values[flags[task]] && job->task != TASK_SOURCES)
            return FAIL(error, EXIT_USAGE,
                        "give only one of --memberships, --predict, --remove, --log-likelihood and "
                        "--information-reduction");
        job->task = values[flags[task]] ? task : job->task;
    }
    if (values[FLAG_CLUSTER] && (values[FLAG_MEMBERSHIPS] || values[FLAG_LOG_LIKELIHOOD]))
        return FAIL(error, EXIT_USAGE, "--%s covers every cluster, and takes no --cluster",
                    values[FLAG_MEMBERSHIPS] ? "memberships" : "log-likelihood");
    if (values[FLAG_LOG_LIKELIHOOD] && !has_array(job, "log_likelihood"))
        return FAIL(error, EXIT_USAGE,
                    "--log-likelihood needs a model from --rotation amica, on a projection with "
                    "one cluster");
    if (values[FLAG_PREDICT] && !is_kind(job, "regression") && !is_kind(job, "pursuit"))
        return FAIL(error, EXIT_USAGE,
                    "--predict needs a model fitted with --criteria, by rpca or local-rpca");
    if (values[FLAG_CLUSTER] && !read_index("--cluster", values[FLAG_CLUSTER],
                                            ica_model_clusters(job->model), &job->cluster, error))
        return false;
    return job->task != TASK_REMOVE || read_removed(job, values[FLAG_REMOVE], error);
}

static void add_source_names(const cli_job *job, int64_t cluster, GPtrArray *names)
{
    for (int64_t k = 0; k < ica_model_components(job->model, cluster); k++) {
        g_autofree char *name = component_name(job->model, k);
        g_ptr_array_add(names,
                        ica_model_clusters(job->model) == 1
                            ? g_strdup(name)
                            : g_strdup_printf("cluster%" G_GINT64_FORMAT "_%s", cluster + 1, name));
    }
}

static GPtrArray *result_names(const cli_job *job)
{
    GPtrArray *names = columns_expanded_names(job->schema.columns);
    guint variables = (guint)ica_model_variables(job->model);
    if (job->task == TASK_PREDICT)
        return g_ptr_array_remove_range(names, 0, variables);
    g_ptr_array_set_size(names, job->task == TASK_REMOVE ? (int)variables : 0);
    if (job->task == TASK_LIKELIHOOD)
        g_ptr_array_add(names, g_strdup("log_likelihood"));
    for (int64_t cluster = 0; cluster < ica_model_clusters(job->model); cluster++)
        if (job->task == TASK_MEMBERSHIPS ||
            (job->task == TASK_INFORMATION && includes_cluster(job, cluster)))
            g_ptr_array_add(names, g_strdup_printf("cluster%" G_GINT64_FORMAT, cluster + 1));
        else if (job->task == TASK_SOURCES && includes_cluster(job, cluster))
            add_source_names(job, cluster, names);
    return names;
}

/* The library applies a model only to finite rows, so the others are zeroed and remembered. */
static void fill_gaps(cli_job *job)
{
    int64_t count = 0;
    for (int64_t row = 0; row < job->data.rows; row++) {
        double *values = job->data.values + row * job->data.width;
        bool gap = false;
        for (int64_t i = 0; i < job->data.width; i++)
            gap |= isnan(values[i]) != 0;
        if (gap)
            memset(values, 0, job->data.width * sizeof(double));
        g_array_append_val(job->gaps, gap);
        count += gap;
    }
    if (count > 0)
        note("rows with a missing value, and so without a result: %" G_GINT64_FORMAT, count);
}

/* Criteria that the task does not use are left unread, so that they may be empty or absent. */
static bool read_rows(cli_job *job, cli_input *input, const cli_selection *selection,
                      GError **error)
{
    GPtrArray *columns = job->schema.columns;
    bool gated = job->task == TASK_MEMBERSHIPS && has_array(job, "gate_center");
    bool needed = !gated && is_kind(job, "residual");
    if (!gated && !needed && job->schema.named)
        columns_drop_criteria(columns);
    if (!select_for_model(input, selection, &job->schema, needed, error))
        return false;
    if (!gated && !needed)
        columns_drop_criteria(columns);
    if (gated && columns_width(columns, ROLE_CRITERION) == 0)
        note("the criteria are not all there, so the memberships come from the variables alone");
    if (!input_read(input, columns, &job->data, error))
        return false;
    if (input->options.allow_missing && job->task != TASK_INFORMATION)
        fill_gaps(job);
    return true;
}

static ica_status transform_clusters(const cli_job *job, const ica_matrix *x, const ica_matrix *y,
                                     ica_matrix result)
{
    ica_status status = ICA_OK;
    for (int64_t cluster = 0; status == ICA_OK && cluster < ica_model_clusters(job->model);
         cluster++) {
        result.cols =
            includes_cluster(job, cluster) ? ica_model_components(job->model, cluster) : 0;
        if (result.cols > 0)
            status = ica_transform(job->ctx, job->model, cluster, x, y, &result);
        result.data = (const double *)result.data + result.cols;
    }
    return status;
}

static ica_status run_task(const cli_job *job, const ica_matrix *x, const ica_matrix *y,
                           const ica_matrix *result)
{
    switch (job->task) {
    case TASK_MEMBERSHIPS:
        return ica_memberships(job->ctx, job->model, x, y, result);
    case TASK_LIKELIHOOD:
        return ica_log_likelihood(job->ctx, job->model, x, y, result);
    case TASK_PREDICT:
        return job->cluster == ALL_CLUSTERS
                   ? ica_predict(job->ctx, job->model, x, result)
                   : ica_predict_cluster(job->ctx, job->model, job->cluster, x, result);
    case TASK_REMOVE:
        return ica_remove_components(job->ctx, job->model, job->cluster, (void *)job->removed->data,
                                     job->removed->len, x, y, result);
    default:
        return transform_clusters(job, x, y, *result);
    }
}

static bool compute_block(void *user, int64_t first, cli_dataset *block, GError **error)
{
    const cli_job *job = user;
    cli_dataset rows = {job->data.values + first * job->data.width, block->rows, job->data.width};
    ica_matrix x = dataset_view(&rows, job->schema.columns, ROLE_VARIABLE);
    ica_matrix y = dataset_view(&rows, job->schema.columns, ROLE_CRITERION);
    ica_matrix result = ica_rows_f64(block->values, block->rows, block->width);
    if (!succeeded(job->ctx, run_task(job, &x, y.cols ? &y : nullptr, &result), error))
        return false;
    for (int64_t row = 0; job->gaps->len > 0 && row < block->rows; row++)
        for (int64_t i = 0; g_array_index(job->gaps, bool, first + row) && i < block->width; i++)
            block->values[row * block->width + i] = NAN;
    return true;
}

/* One row, with a column for each cluster. */
static bool compute_information(void *user, int64_t, cli_dataset *block, GError **error)
{
    const cli_job *job = user;
    ica_matrix x = dataset_view(&job->data, job->schema.columns, ROLE_VARIABLE);
    ica_matrix y = dataset_view(&job->data, job->schema.columns, ROLE_CRITERION);
    ica_data *data = nullptr;
    ica_status status = ica_data_new(job->ctx, &x, y.cols ? &y : nullptr, nullptr, &data);
    for (int64_t i = 0; status == ICA_OK && i < block->width; i++)
        status = ica_mutual_information_reduction(job->ctx, job->model, MAX(job->cluster, 0) + i,
                                                  data, &block->values[i]);
    ica_data_free(data);
    return succeeded(job->ctx, status, error);
}

/* A model's own marks for missing values still count. One from release 1.0.0 keeps its answers for
 * the files that it took, so what has become doubtful since gets only a note. */
static void adopt_model_rules(cli_job *job, cli_dialect *dialect)
{
    dialect->na = schema_add_na(&job->schema, dialect->na);
    dialect->as_is |= strcmp(ica_model_release(job->model), "1.0.0") == 0;
}

bool run_apply(const cli_arguments *arguments, GError **error)
{
    g_auto(cli_job) job = {.ctx = arguments->ctx,
                           .cluster = ALL_CLUSTERS,
                           .removed = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                           .gaps = g_array_new(FALSE, TRUE, sizeof(bool))};
    g_auto(cli_input) input = {.options = arguments->input};
    if (!destination_check(arguments->values[FLAG_OUTPUT], error) ||
        !succeeded(job.ctx, ica_model_load(job.ctx, arguments->files[0], &job.model), error) ||
        !read_task(&job, arguments->values, error))
        return false;
    job.schema = schema_load(job.model);
    g_autoptr(GPtrArray) names = result_names(&job);
    if (names->len == 0)
        return FAIL(error, EXIT_USAGE, "there are no components to write; try --memberships");
    adopt_model_rules(&job, &input.options.dialect);
    if (!input_open(&input, (const char *const *)arguments->files + 1, error) ||
        !read_rows(&job, &input, &arguments->selection, error))
        return false;
    cli_results results = {names, job.data.rows, compute_block, &job};
    if (job.task == TASK_INFORMATION)
        results = (cli_results){names, 1, compute_information, &job};
    cli_destination to = {arguments->values[FLAG_OUTPUT], arguments->files, input.audio,
                          job.task == TASK_SOURCES ? LEVEL_EACH_CHANNEL : LEVEL_KEPT};
    return destination_write(&to, &results, error);
}

#include "data/schema.h"

#include <string.h>

static const char columns_key[] = "ica-command.columns";
static const char reading_key[] = "ica-command.reading";
static const char weights_key[] = "ica-command.weights";
static const char correlations_key[] = "ica-command.correlations";

/* In GVariant's text form: the starts, the numbered columns, and each column's name, whether it is
 * a criterion, and its categories. */
#define COLUMNS_TYPE "(xxa(sbas))"

/* The rule for letter case, the marks of --na, and each column's unit. Release 1.0.0 had none of
 * these, and ignored letter case. */
#define READING_TYPE "(iasas)"

int64_t count_components(const ica_model *model)
{
    int64_t count = 0;
    for (int64_t cluster = 0; cluster < ica_model_clusters(model); cluster++)
        count += ica_model_components(model, cluster);
    return count;
}

char *component_name(const ica_model *model, int64_t component)
{
    return g_strdup_printf("%s%" G_GINT64_FORMAT, *ica_model_rotation(model) ? "IC" : "PC",
                           component + 1);
}

static int64_t count_correlations(const cli_schema *schema, const ica_model *model)
{
    return count_components(model) * (columns_width(schema->columns, ROLE_VARIABLE) +
                                      columns_width(schema->columns, ROLE_CRITERION));
}

static char *describe(const cli_schema *schema)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sbas)"));
    for (guint i = 0; i < schema->columns->len; i++) {
        const cli_column *column = schema->columns->pdata[i];
        const GPtrArray *labels = column->categories ? column->categories->labels : &(GPtrArray){};
        if (column->role != ROLE_WEIGHT)
            g_variant_builder_add(&list, "(sb@as)", column->name, column->role == ROLE_CRITERION,
                                  g_variant_new_strv((void *)labels->pdata, labels->len));
    }
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new(COLUMNS_TYPE, schema->starts, schema->numbered, &list));
    return g_variant_print(all, FALSE);
}

static char *describe_reading(const cli_schema *schema)
{
    GVariantBuilder units = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
    for (guint i = 0; i < schema->columns->len; i++)
        g_variant_builder_add(&units, "s", ((const cli_column *)schema->columns->pdata[i])->unit);
    g_autoptr(GVariant) all = g_variant_ref_sink(
        g_variant_new("(i@asas)", (gint32)schema->rule,
                      g_variant_new_strv((void *)schema->na, schema->na ? -1 : 0), &units));
    return g_variant_print(all, FALSE);
}

bool schema_store(ica_ctx *ctx, const cli_schema *schema, ica_model **model, GError **error)
{
    g_autoptr(GPtrArray) names = columns_expanded_names(schema->columns);
    g_autofree char *columns = describe(schema);
    g_autofree char *reading = describe_reading(schema);
    const cli_column *last = schema->columns->pdata[schema->columns->len - 1];
    const char *weights = last->role == ROLE_WEIGHT ? last->name : "";
    g_autoptr(ica_model) bare = g_steal_pointer(model);
    const struct {
        const char *key;
        const void *bytes;
        int64_t size;
    } entries[] = {{columns_key, columns, (int64_t)strlen(columns)},
                   {reading_key, reading, (int64_t)strlen(reading)},
                   {weights_key, weights, (int64_t)strlen(weights)},
                   {correlations_key, schema->correlations, count_correlations(schema, bare)}};
    ica_status status =
        ica_model_with_names(ctx, bare, (void *)names->pdata,
                             ica_model_variables(bare) + ica_model_criteria(bare), model);
    for (size_t i = 0; status == ICA_OK && i < G_N_ELEMENTS(entries); i++) {
        g_autoptr(ica_model) earlier = g_steal_pointer(model);
        status = ica_model_with_metadata(ctx, earlier, entries[i].key, entries[i].bytes,
                                         entries[i].size, model);
    }
    return succeeded(ctx, status, error);
}

static bool add_described_column(GPtrArray *columns, GVariant *entry, letter_case rule,
                                 const char *unit)
{
    const char *name;
    gboolean is_criterion;
    g_autofree const char **labels = nullptr;
    g_variant_get(entry, "(&sb^a&s)", &name, &is_criterion, &labels);
    cli_role role = is_criterion ? ROLE_CRITERION : ROLE_VARIABLE;
    if (columns->len > 0 && role < ((const cli_column *)columns->pdata[columns->len - 1])->role)
        return false;
    cli_column *column =
        columns_add(columns, name, role, labels[0] ? READ_KNOWN : READ_NUMBERS, rule);
    if (strlen(unit) < sizeof column->unit)
        g_strlcpy(column->unit, unit, sizeof column->unit);
    for (int k = 0; labels[k]; k++)
        if (k == MAX_CATEGORIES || categories_add(column->categories, labels[k]) != k)
            return false;
    return true;
}

/* The names are compared because another front end may have given the model new ones. A stage that
 * ignores the criteria leaves them to the schema alone. */
static bool describes(const GPtrArray *columns, const ica_model *model)
{
    int64_t variables = ica_model_variables(model), criteria = ica_model_criteria(model);
    if (columns_width(columns, ROLE_VARIABLE) != variables ||
        (criteria > 0 && columns_width(columns, ROLE_CRITERION) != criteria))
        return false;
    g_autoptr(GPtrArray) names = columns_expanded_names(columns);
    for (int64_t i = 0; i < variables + criteria; i++)
        if (g_strcmp0(names->pdata[i], ica_model_name(model, i)) != 0)
            return false;
    return true;
}

static GVariant *parse_metadata(const ica_model *model, const char *key, const char *type)
{
    const char *text = ica_model_metadata(model, key, nullptr);
    if (!text || !g_utf8_validate(text, -1, nullptr))
        return nullptr;
    return g_variant_parse(G_VARIANT_TYPE(type), text, nullptr, nullptr, nullptr);
}

static bool load_description(cli_schema *schema, const ica_model *model)
{
    g_autoptr(GVariant) all = parse_metadata(model, columns_key, COLUMNS_TYPE);
    if (!all)
        return false;
    g_autoptr(GVariant) reading = parse_metadata(model, reading_key, READING_TYPE);
    g_autofree const char **units = nullptr;
    gint32 rule = CASE_IGNORE;
    if (reading)
        g_variant_get(reading, "(i^as^a&s)", &rule, &schema->na, &units);
    schema->rule = rule == CASE_AUTO || rule == CASE_KEEP ? rule : CASE_IGNORE;
    guint unit_count = units ? g_strv_length((char **)units) : 0;
    g_autoptr(GVariant) list = nullptr;
    g_variant_get(all, "(xx@a(sbas))", &schema->starts, &schema->numbered, &list);
    for (gsize i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(list, i);
        if (i == MAX_COLUMNS || !add_described_column(schema->columns, entry, schema->rule,
                                                      i < unit_count ? units[i] : ""))
            return false;
    }
    return describes(schema->columns, model);
}

static cli_schema schema_from_names(const ica_model *model)
{
    cli_schema schema = {.columns = columns_new(), .named = ica_model_name(model, 0) != nullptr};
    int64_t variables = ica_model_variables(model);
    for (int64_t i = 0; i < variables + ica_model_criteria(model); i++) {
        const char *given = ica_model_name(model, i);
        g_autofree char *name =
            given ? g_utf8_make_valid(given, -1)
                  : g_strdup_printf("%c%" G_GINT64_FORMAT, i < variables ? 'x' : 'y',
                                    1 + (i < variables ? i : i - variables));
        columns_add(schema.columns, name, i < variables ? ROLE_VARIABLE : ROLE_CRITERION,
                    READ_NUMBERS, CASE_AUTO);
    }
    return schema;
}

cli_schema schema_load(const ica_model *model)
{
    cli_schema schema = {.columns = columns_new(), .named = true};
    if (!load_description(&schema, model)) {
        schema_clear(&schema);
        return schema_from_names(model);
    }
    const char *weights = ica_model_metadata(model, weights_key, nullptr);
    if (weights && *weights && g_utf8_validate(weights, -1, nullptr))
        schema.weights = weights;
    int64_t size;
    const int8_t *correlations = ica_model_metadata(model, correlations_key, &size);
    if (correlations && size == count_correlations(&schema, model))
        schema.correlations = correlations;
    return schema;
}

const char *const *schema_add_na(cli_schema *schema, const char *const *marks)
{
    g_auto(GStrv) own = g_steal_pointer(&schema->na);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (char **mark = own; mark && *mark; mark++)
        g_strv_builder_add(all, *mark);
    for (; marks && *marks; marks++)
        if (!own || !g_strv_contains((const char *const *)own, *marks))
            g_strv_builder_add(all, *marks);
    schema->na = g_strv_builder_end(all);
    return *schema->na ? (const char *const *)schema->na : nullptr;
}

void schema_clear(cli_schema *schema)
{
    g_clear_pointer(&schema->columns, g_ptr_array_unref);
    g_clear_pointer(&schema->na, g_strfreev);
}

/* A fresh context for each test, and calls to the library that must succeed. Whatever these
 * functions return is freed when the test ends. For the test's own thread only. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "algebra.h"

int fixture_begin(void **state);
int fixture_end(void **state);

/* Defines a test, and lists it in an array of CMUnitTest. */
#define TEST(name) static void name(void **state __attribute__((unused)))
#define LISTED(name) cmocka_unit_test_setup_teardown(name, fixture_begin, fixture_end)

ica_ctx *context(void);

/* Zeroed memory. */
void *scratch(size_t bytes);

/* Hands the fixture a model, or NULL, and returns it. */
const ica_model *owned(ica_model *model);

/* Names the case that a loop has reached; a failed assertion prints it. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *description(void);

void set_int(const char *key, int64_t value);
void set_real(const char *key, double value);
void set_text(const char *key, const char *value);
void set_matrix(const char *key, matrix value);

/* Sets options from text such as "clusters=3 objective=residual". */
void set_options(const char *pairs);
void reset_options(void);

typedef ica_status (*projection_fn)(ica_ctx *, const ica_data *, ica_model **);
typedef ica_status (*rotation_fn)(ica_ctx *, const ica_data *, const ica_model *, ica_model **);

/* `y` and `weights` may be NONE, here and below. */
const ica_data *data_of(matrix x, matrix y, matrix weights);
const ica_model *project(projection_fn stage, const ica_data *data);
const ica_model *rotate(rotation_fn stage, const ica_data *data, const ica_model *base);

/* ica_fastica() on x alone. */
const ica_model *fast_ica(matrix x);

/* A named array; NONE if the model does not have it. */
matrix array_of(const ica_model *model, int64_t cluster, const char *name);
double value_of(const ica_model *model, int64_t cluster, const char *name);

matrix sources_of(const ica_model *model, int64_t cluster, matrix x, matrix y);
matrix memberships_of(const ica_model *model, matrix x, matrix y);
matrix predictions_of(const ica_model *model, matrix x);

#endif

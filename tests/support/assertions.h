/* Assertions that print what they saw. A NaN fails every one of them. */
#ifndef ASSERTIONS_H
#define ASSERTIONS_H

#include "algebra.h"

#define HERE __FILE__, __LINE__

/* For a call on the fixture's context: its status, and a part of its message. */
#define assert_ok(call) check_status(call, ICA_OK, "", HERE)
#define assert_refused(call, status, words) check_status(call, status, words, HERE)

#define assert_between(value, least, most) check_range(value, least, most, #value, HERE)
#define assert_at_most(value, most) check_range(value, -INFINITY, most, #value, HERE)
#define assert_at_least(value, least) check_range(value, least, INFINITY, #value, HERE)
#define assert_near(value, expected, tolerance)                                                    \
    check_range(value, (expected) - (tolerance), (expected) + (tolerance), #value, HERE)

/* The same shape, and no element further off than `tolerance`. */
#define assert_matrix_near(value, expected, tolerance)                                             \
    check_matrix(value, expected, tolerance, #value, HERE)

/* Exactly these ica_flag bits. */
#define assert_flags(model, flags) check_flags(model, flags, HERE)

/* Every array has the same bits. */
#define assert_same_model(model, expected) check_models(model, expected, 0, HERE)

/* The arrays that describe the fit, not the way to it, agree to `tolerance` of their largest
 * element. */
#define assert_model_near(model, expected, tolerance) check_models(model, expected, tolerance, HERE)

void check_status(ica_status status, ica_status expected, const char *words, const char *file,
                  int line);
void check_range(double value, double least, double most, const char *name, const char *file,
                 int line);
void check_matrix(matrix value, matrix expected, double tolerance, const char *name,
                  const char *file, int line);
void check_flags(const ica_model *model, uint32_t expected, const char *file, int line);
void check_models(const ica_model *model, const ica_model *expected, double tolerance,
                  const char *file, int line);

#endif

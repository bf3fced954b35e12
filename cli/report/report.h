/* The report on a model. It draws on the model alone, so `fit` and `show` print the same one. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include "base/common.h"

void report_print(ica_ctx *ctx, const ica_model *model);

#endif

/* The sections of a report. Each prints nothing for a model that it does not concern. */
#ifndef CLI_REPORT_SECTIONS_H
#define CLI_REPORT_SECTIONS_H

#include "report/arrays.h"

void print_summary(const cli_report *report);
void print_candidates(const cli_report *report);
void print_profiles(const cli_report *report);
void print_components(const cli_report *report);
void print_centers(const cli_report *report);
void print_slopes(const cli_report *report);
void print_warnings(const cli_report *report);

#endif

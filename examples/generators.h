/* Seeded generators of the synthetic data that the examples and the tests share. */
#ifndef GENERATORS_H
#define GENERATORS_H

#include <stdint.h>

/* SplitMix64, whose state starts as the seed. It draws the same numbers on every machine. */
typedef struct generator {
    uint64_t state;
} generator;

double draw_uniform(generator *random); /* in [0, 1) */
double draw_normal(generator *random);  /* the sum of twelve uniforms, less 6 */
double draw_laplace(generator *random); /* of variance 2 */

/* A survey that asks, for each brand and situation, whether the respondent uses the brand there. */
typedef struct survey_design {
    const char *columns;  /* one letter for each column: its brand, from 'A' on */
    const double *shares; /* for each brand, the share of respondents who use it */
    int brands;
    double spread; /* how far keen and indifferent respondents depart from those shares */
} survey_design;

enum { SURVEY_MOST_BRANDS = 16, CLEANER_RESPONDENTS = 831, CLEANER_COLUMNS = 20 };

/* Seven brands in twenty columns, laid out as in Weingessel, Natter and Hornik (1998). */
extern const survey_design cleaner_survey;

/* Fills respondents by columns with 0 and 1. */
void generate_survey(uint64_t seed, const survey_design *design, int64_t respondents,
                     double *answers);

/* Days by columns: the calendar and the weather, then the customers of supermarkets A and B. */
enum { SHOP_DAYS = 327, SHOP_VARIABLES = 11, SHOP_CRITERIA = 2, SHOP_COLUMNS = 13 };

extern const char *const shop_names[SHOP_COLUMNS];

/* Whether a day is a Tuesday, Thursday, Saturday or Sunday; day 0 is a Monday. */
int is_busy_day(int64_t day);

/* Rain keeps customers away on busy days, and warmth brings them on the others. */
void generate_supermarkets(uint64_t seed, double *table);

/* A recording of rhythms, a heartbeat and eye blinks, mixed into every channel. */
enum { RECORDING_RATE = 250, RECORDING_CHANNELS = 6 };

/* Fills frames by channels twice: `recorded` has the blinks and `clean` has not. The seed fixes
 * the mixing, so a longer recording of the same seed continues a shorter one. */
void generate_recording(uint64_t seed, int64_t frames, double *recorded, double *clean);

#endif

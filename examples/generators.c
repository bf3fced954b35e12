#include "generators.h"

#include <math.h>

static const double two_pi = 6.283185307179586;

double draw_uniform(generator *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

double draw_normal(generator *random)
{
    double sum = 0;
    for (int i = 0; i < 12; i++)
        sum += draw_uniform(random);
    return sum - 6;
}

static double draw_exponential(generator *random)
{
    return -log(1 - draw_uniform(random));
}

double draw_laplace(generator *random)
{
    double first = draw_exponential(random);
    return draw_exponential(random) - first;
}

static const double cleaner_shares[] = {.08, .13, .10, .12, .12, .04, .14};
const survey_design cleaner_survey = {"AAAABBBBCCCDDEEFGGGG", cleaner_shares, 7, 0.6};

void generate_survey(uint64_t seed, const survey_design *design, int64_t respondents,
                     double *answers)
{
    generator random = {seed};
    for (int64_t row = 0; row < respondents; row++) {
        double keenness = draw_uniform(&random) < 0.5 ? 1 + design->spread : 1 - design->spread;
        int uses[SURVEY_MOST_BRANDS] = {0};
        for (int brand = 0; brand < design->brands; brand++)
            uses[brand] = draw_uniform(&random) < design->shares[brand] * keenness;
        for (const char *column = design->columns; *column; column++)
            *answers++ = draw_uniform(&random) < (uses[*column - 'A'] ? 0.85 : 0.02);
    }
}

enum { HOLIDAY, MONDAY, TEMPERATURE = MONDAY + 7, HUMIDITY, RAIN, SHOP_A, SHOP_B };

const char *const shop_names[SHOP_COLUMNS] = {
    "Holiday",       "Monday",        "Tuesday",      "Wednesday",   "Thursday",
    "Friday",        "Saturday",      "Sunday",       "Temperature", "Humidity",
    "Precipitation", "Supermarket A", "Supermarket B"};

int is_busy_day(int64_t day)
{
    int64_t weekday = day % 7;
    return weekday == 1 || weekday == 3 || weekday >= 5;
}

static void generate_day(generator *random, int day, double *row)
{
    double season = -cos(two_pi * (day - 25) / 366);
    int wet = draw_uniform(random) < (day % 7 >= 5 ? 0.15 : 0.33);
    for (int column = HOLIDAY; column < TEMPERATURE; column++)
        row[column] = column == MONDAY + day % 7;
    row[RAIN] = 10 * draw_exponential(random) * wet;
    row[TEMPERATURE] = 16.5 + 11.5 * season + 2 * draw_normal(random);
    row[HUMIDITY] = 60 + 4 * season + 14 * wet + 6 * draw_normal(random);

    double warmth = row[TEMPERATURE] - 16.5;
    double bad_weather = 5 * row[RAIN] + 2.5 * (row[HUMIDITY] - 64);
    row[SHOP_A] = (is_busy_day(day) ? -bad_weather : 4 * warmth) + 35 * draw_normal(random);
    row[SHOP_B] = (is_busy_day(day) ? 3 : 1) * warmth + 30 * draw_normal(random);
}

/* Adds a constant to a column on the days that a dummy marks, so that they have a given mean. */
static void set_group_mean(double (*days)[SHOP_COLUMNS], int dummy, int column, double mean)
{
    double count = 0;
    double sum = 0;
    for (int day = 0; day < SHOP_DAYS; day++) {
        count += days[day][dummy];
        sum += days[day][dummy] * days[day][column];
    }
    for (int day = 0; day < SHOP_DAYS; day++)
        days[day][column] += days[day][dummy] * (mean - sum / count);
}

void generate_supermarkets(uint64_t seed, double *table)
{
    static const int holidays[] = {0, 14, 42, 79, 119, 123, 124, 126, 201, 259, 266, 283, 308, 326};
    /* The local ICA paper's Table 2: mean customers on holidays, then from Monday to Sunday. */
    static const double means[SHOP_CRITERIA][TEMPERATURE] = {
        {647.9, 613.4, 693.7, 439.4, 827.6, 592.0, 748.6, 720.8},
        {703.7, 595.9, 671.0, 478.3, 652.0, 562.1, 750.3, 759.9}};
    double (*days)[SHOP_COLUMNS] = (double (*)[SHOP_COLUMNS])table;
    generator random = {seed};

    for (int day = 0; day < SHOP_DAYS; day++)
        generate_day(&random, day, days[day]);
    for (unsigned i = 0; i < sizeof holidays / sizeof *holidays; i++)
        days[holidays[i]][HOLIDAY] = 1;

    /* Holidays overlap the weekdays, so the groups are set in turn until nothing moves. */
    for (int sweep = 0; sweep < 30; sweep++)
        for (int shop = 0; shop < SHOP_CRITERIA; shop++)
            for (int dummy = HOLIDAY; dummy < TEMPERATURE; dummy++)
                set_group_mean(days, dummy, SHOP_A + shop, means[shop][dummy]);
}

/* A bell of height 1 that recurs every `period` seconds. */
static double pulse(double seconds, double period, double width)
{
    double distance = (fmod(seconds, period) - period / 2) / width;
    return exp(-distance * distance / 2);
}

void generate_recording(uint64_t seed, int64_t frames, double *recorded, double *clean)
{
    enum { BLINK = RECORDING_CHANNELS - 1 };
    generator random = {seed};
    double mixing[RECORDING_CHANNELS][RECORDING_CHANNELS];
    for (int channel = 0; channel < RECORDING_CHANNELS; channel++)
        for (int source = 0; source < RECORDING_CHANNELS; source++)
            mixing[channel][source] = 2 * (channel == source) + draw_uniform(&random);

    for (int64_t frame = 0; frame < frames; frame++) {
        double seconds = (double)frame / RECORDING_RATE;
        double sources[RECORDING_CHANNELS] = {10 * sin(two_pi * 10.3 * seconds), /* alpha rhythm */
                                              6 * sin(two_pi * 6.1 * seconds),   /* theta rhythm */
                                              4 * sin(two_pi * 49.9 * seconds),  /* mains hum */
                                              20 * pulse(seconds, 0.83, 0.02),   /* heartbeat */
                                              3 * draw_laplace(&random),         /* muscle noise */
                                              [BLINK] = 150 * pulse(seconds, 3.7, 0.06)};
        for (int channel = 0; channel < RECORDING_CHANNELS; channel++) {
            double sum = 0;
            for (int source = 0; source < BLINK; source++)
                sum += mixing[channel][source] * sources[source];
            *clean++ = sum;
            *recorded++ = sum + mixing[channel][BLINK] * sources[BLINK];
        }
    }
}

/* Generated data whose answer is known, and measures of how close a fit came to it. */
#ifndef PLANTED_H
#define PLANTED_H

#include "../../examples/generators.h"
#include "../../examples/scores.h"
#include "algebra.h"

typedef struct planted {
    matrix x;
    matrix y;       /* NONE without criteria */
    matrix sources; /* rows by sources */
    matrix mixing;  /* variables by sources; with clusters, theirs side by side */
    matrix labels;  /* rows by clusters: 1 in the row's own cluster, else 0 */
} planted;

/* One column for each letter, of variance 1 where it has one: Laplace, Uniform, Gaussian, Binary
 * or Cauchy. */
matrix random_columns(generator *random, int64_t rows, const char *kinds);
matrix random_normals(generator *random, int64_t rows, int64_t cols);
matrix random_rotation(generator *random, int64_t size);

/* Whole numbers from `least` to `most`, as one column. */
matrix random_counts(generator *random, int64_t rows, int least, int most);

/* Dense, with singular values from 1 to 3. */
matrix random_mixing(generator *random, int64_t variables, int64_t sources);

/* Sources of the given kinds, mixed into as many variables or into more. */
planted mixture(uint64_t seed, int64_t rows, const char *kinds);
planted tall_mixture(uint64_t seed, int64_t rows, const char *kinds, int64_t variables);

/* A mixture whose first `sharing` sources grow and shrink together, as those of images and
 * embeddings do. */
planted scaled_mixture(uint64_t seed, int64_t rows, const char *kinds, int64_t sharing);

/* Three Gaussian sources that differ only in their spectra, mixed into as many variables. */
planted autoregressive(uint64_t seed, int64_t rows);

/* Four variables and two criteria. Even and odd rows differ only in their regression. */
planted two_regimes(uint64_t seed, int64_t rows);

/* Four Laplace variables and two criteria. Even and odd rows also lie apart in x. */
planted two_distant_regimes(uint64_t seed, int64_t rows);

/* Rows take turns on three noisy planes through the origin of five variables. */
planted three_planes(uint64_t seed, int64_t rows);

/* Three round, distant groups in the plane, one after the other. */
planted three_blobs(uint64_t seed, int64_t rows);

/* The labels are the busy and the quiet days. */
planted supermarkets(uint64_t seed);

/* The sources are each brand's counts of use. */
planted cleaner_brands(uint64_t seed);

/* 0 for a scaled permutation, and at most 1. */
double amari_distance(matrix square);

/* The Amari distance of a cluster's unmixing matrix times a true mixing matrix. */
double unmixing_error(const ica_model *model, int64_t cluster, matrix mixing);

/* The least absolute correlation when each column of `a` is matched to its own column of `b`. */
double worst_match(matrix a, matrix b);

/* 1 at each row's largest element, else 0. */
matrix hardened(matrix memberships);

/* The share of rows whose largest membership is in the cluster matched to their label.
 * `clusters`, unless NULL, gets the cluster of each label. */
double accuracy(matrix memberships, matrix labels, int *clusters);

#endif

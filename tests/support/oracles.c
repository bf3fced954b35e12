#include "support.h"

static double tanh_slope(double y)
{
    return 1 - tanh(y) * tanh(y);
}

static double cube(double y)
{
    return y * y * y;
}

static double cube_slope(double y)
{
    return 3 * y * y;
}

static double bell(double y)
{
    return y * exp(-y * y / 2);
}

static double bell_slope(double y)
{
    return (1 - y * y) * exp(-y * y / 2);
}

const contrast contrasts[CONTRASTS] = {
    {"logcosh", tanh, tanh_slope}, {"kurtosis", cube, cube_slope}, {"exp", bell, bell_slope}};

matrix fixed_point_step(matrix sources, matrix weights, const contrast *measure)
{
    matrix slopes = mean_of(mapped(sources, measure->derivative), weights);
    return minus(covariance(mapped(sources, measure->score), sources, weights),
                 times(identity(sources.cols), slopes));
}

static double sign(double value)
{
    return copysign(1, value);
}

double fastica_residual(matrix sources, matrix weights, const contrast *measure)
{
    matrix step = fixed_point_step(sources, weights, measure);
    step = times(step, transposed(mapped(diagonal_of(step), sign)));
    return max_abs(minus(step, transposed(step))) / 2;
}

/* The score is linear * y + bend * tanh y. */
static matrix infomax_score(matrix y, double linear, double bend)
{
    return plus(scaled(y, linear), scaled(mapped(y, tanh), bend));
}

/* The multiple y of a source for which E[score(y) y] = 1, by bisection. */
static matrix at_preferred_scale(matrix source, matrix weights, double linear, double bend)
{
    double low = 0;
    double high = 16;
    double total = weights.data ? sum_of(weights) : (double)source.rows;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        double sum = 0;
        for (int64_t row = 0; row < source.rows; row++) {
            double y = middle * *at(source, row, 0);
            sum += (weights.data ? *at(weights, row, 0) : 1) * (linear * y + bend * tanh(y)) * y;
        }
        *(sum < total ? &low : &high) = middle;
    }
    return scaled(source, low);
}

double infomax_residual(matrix sources, matrix weights, int extended)
{
    matrix sub_gaussian = diagonal_of(fixed_point_step(sources, weights, &contrasts[LOGCOSH]));
    matrix outputs = zeros(sources.rows, sources.cols);
    matrix scores = zeros(sources.rows, sources.cols);
    for (int64_t i = 0; i < sources.cols; i++) {
        double bend = extended ? -sign(*at(sub_gaussian, 0, i)) : 1;
        matrix y = at_preferred_scale(columns_of(sources, i, 1), weights, extended, bend);
        assign(columns_of(outputs, i, 1), y);
        assign(columns_of(scores, i, 1), infomax_score(y, extended, bend));
    }
    return max_abs(minus(covariance(scores, outputs, weights), identity(sources.cols)));
}

matrix nearest_rotation(matrix square)
{
    matrix values;
    matrix vectors = eigenvectors(product(square, transposed(square)), &values);
    return product(product(over(vectors, mapped(values, sqrt)), transposed(vectors)), square);
}

matrix kurtosis_of(matrix values, matrix weights)
{
    matrix z = zscores(values, weights);
    return minus(mean_of(times(z, mapped(z, cube)), weights), filled(1, 1, 3));
}

matrix squared_lengths(matrix m)
{
    return product(times(m, m), filled(m.cols, 1, 1));
}

matrix variety_distances(matrix x, matrix weights, int64_t components)
{
    matrix distances = zeros(x.rows, weights.cols);
    for (int64_t cluster = 0; cluster < weights.cols; cluster++) {
        matrix u = columns_of(weights, cluster, 1);
        matrix offsets = centered(x, u);
        if (components > 0) {
            matrix variances;
            matrix axes = eigenvectors(covariance(x, x, u), &variances);
            offsets = product(offsets, columns_of(axes, components, x.cols - components));
        }
        assign(columns_of(distances, cluster, 1), squared_lengths(offsets));
    }
    return distances;
}

matrix softmax(matrix exponents)
{
    matrix ones = filled(exponents.cols, 1, 1);
    matrix largest = product(times(exponents, hardened(exponents)), ones);
    matrix powers = mapped(minus(exponents, largest), exp);
    return over(powers, product(powers, ones));
}

static double u_log_u(double u)
{
    return u > 0 ? u * log(u) : 0;
}

double mean_entropy_term(matrix memberships)
{
    return sum_of(mapped(memberships, u_log_u)) / (double)memberships.rows;
}

/* Plane rotations of a stack of symmetric matrices, with the matrices along the vector lanes. */
#ifndef ICAI_JACOBI_H
#define ICAI_JACOBI_H

#include "kernels/vector.h"

static icai_plane_sums plane_sums(const icai_stack *stack, int64_t p, int64_t q)
{
    const vec *pp = (vec *)icai_stack_entry(stack, p, p),
              *qq = (vec *)icai_stack_entry(stack, q, q);
    const vec *pq = (vec *)icai_stack_entry(stack, p, q);
    vec on = {}, off = {}, mixed = {};
    for (int64_t v = 0; v < stack->depth / LANES; v++) {
        vec difference = pp[v] - qq[v], twice = pq[v] + pq[v];
        on += difference * difference;
        off += twice * twice;
        mixed += difference * twice;
    }
    return (icai_plane_sums){lane_sum(on), lane_sum(off), lane_sum(mixed)};
}

static void turn_plane(const icai_stack *shared, int64_t p, int64_t q, double c, double s)
{
    const icai_stack stack = *shared;
    int64_t vectors = stack.depth / LANES;
    for (int64_t i = 0; i < stack.size; i++) {
        vec *a = (vec *)icai_stack_entry(&stack, p, i), *b = (vec *)icai_stack_entry(&stack, q, i);
        for (int64_t v = 0; i != p && i != q && v < vectors; v++) {
            vec first = a[v], second = b[v];
            a[v] = c * first + s * second;
            b[v] = c * second - s * first;
        }
    }
    vec *pp = (vec *)icai_stack_entry(&stack, p, p), *qq = (vec *)icai_stack_entry(&stack, q, q);
    vec *pq = (vec *)icai_stack_entry(&stack, p, q);
    for (int64_t v = 0; v < vectors; v++) {
        vec difference = pp[v] - qq[v], shift = 2 * c * s * pq[v] - s * s * difference;
        pq[v] = (c * c - s * s) * pq[v] - c * s * difference;
        pp[v] += shift;
        qq[v] -= shift;
    }
}

#endif

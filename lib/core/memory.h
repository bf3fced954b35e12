/* The allocator, and the arena from which a call takes all its scratch. */
#ifndef ICAI_MEMORY_H
#define ICAI_MEMORY_H

#include "ica/ica.h"

typedef struct icai_allocator {
    ica_allocate_fn allocate;
    ica_release_fn release;
    void *user;
} icai_allocator;

extern const icai_allocator icai_system_allocator;

void *icai_allocate(const icai_allocator *allocator, size_t bytes);
void icai_release(const icai_allocator *allocator, void *block);

/* A cache line, and the widest vector. */
enum { ICAI_ALIGNMENT = 64 };

typedef struct icai_arena_block icai_arena_block;

/* A place in an arena. Rewinding to it takes back everything given out since. */
typedef struct icai_mark {
    icai_arena_block *block;
    size_t used;
    icai_arena_block *bulk;
} icai_mark;

/* Ordinary blocks are kept for reuse, so a repeated call allocates nothing. Bulk blocks hold copies
 * that grow with the rows, and go back to the allocator at once. */
typedef struct icai_arena {
    icai_allocator allocator;
    icai_arena_block *first;
    icai_mark top;
    size_t bulk_bytes;
} icai_arena;

/* Aligned and not initialised; NULL if memory ran out. */
void *icai_arena_take(icai_arena *arena, size_t bytes);
void *icai_arena_take_bulk(icai_arena *arena, size_t bytes);

void icai_arena_rewind(icai_arena *arena, icai_mark mark);

/* Rewinds to the beginning, and frees the blocks that lie past the first `keep` bytes. */
void icai_arena_clear(icai_arena *arena, size_t keep);

#endif

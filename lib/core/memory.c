#include "core/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

/* AddressSanitizer sees only whole blocks, unless it is told which parts are given out. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
#endif

/* Under glibc's 128 KiB threshold for mmap, so malloc serves it with no system call. */
constexpr size_t SMALLEST_BLOCK = 96 << 10;

/* A transparent huge page on x86-64, and on ARM64 with 4 KiB pages. */
constexpr size_t HUGE_PAGE = 2 << 20;

struct icai_arena_block {
    icai_arena_block *next;
    char *start;
    size_t size;
};

static void *system_allocate(void *, size_t bytes)
{
    return malloc(bytes);
}

static void system_release(void *, void *block)
{
    free(block);
}

const icai_allocator icai_system_allocator = {system_allocate, system_release, nullptr};

void *icai_allocate(const icai_allocator *allocator, size_t bytes)
{
    return allocator->allocate(allocator->user, bytes);
}

void icai_release(const icai_allocator *allocator, void *block)
{
    if (block)
        allocator->release(allocator->user, block);
}

static size_t padding(uintptr_t position, size_t alignment)
{
    return -position & (alignment - 1);
}

static icai_arena_block *new_block(icai_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return nullptr;
    /* Faulting in small pages costs more than the pass that fills them. */
    bool huge = size >= HUGE_PAGE && arena->allocator.allocate == system_allocate;
    size_t alignment = huge ? HUGE_PAGE : ICAI_ALIGNMENT;
    size += padding(size, alignment);
    icai_arena_block *block = icai_allocate(&arena->allocator, sizeof *block + alignment + size);
    if (block) {
        char *end_of_header = (char *)(block + 1);
        char *start = end_of_header + padding((uintptr_t)end_of_header, alignment);
        *block = (icai_arena_block){.start = start, .size = size};
#ifdef MADV_HUGEPAGE
        if (huge)
            madvise(start, size, MADV_HUGEPAGE);
#endif
    }
    return block;
}

static void free_block(icai_arena *arena, icai_arena_block *block)
{
    ASAN_UNPOISON_MEMORY_REGION(block->start, block->size);
    icai_release(&arena->allocator, block);
}

/* A huge block is rounded up to whole pages, all of which become resident. So a call that takes
 * many gets blocks that hold several, and whose unused part costs nothing. */
static size_t block_size_for(const icai_arena *arena, size_t bytes)
{
    if (bytes < HUGE_PAGE || arena->allocator.allocate != system_allocate)
        return bytes > SMALLEST_BLOCK ? bytes : SMALLEST_BLOCK;
    size_t size = 0;
    for (const icai_arena_block *block = arena->first; block && size < 32 * HUGE_PAGE;
         block = block->next)
        size += block->size < 32 * HUGE_PAGE ? block->size : 0;
    return bytes > size ? bytes : size;
}

/* Moves on to the next kept block that has room, or to a new one at the end of the chain. */
static bool advance(icai_arena *arena, size_t bytes)
{
    icai_arena_block **link = arena->top.block ? &arena->top.block->next : &arena->first;
    while (*link && (*link)->size < bytes)
        link = &(*link)->next;
    if (!*link) {
        *link = new_block(arena, block_size_for(arena, bytes));
        if (!*link)
            return false;
        ASAN_POISON_MEMORY_REGION((*link)->start, (*link)->size);
    }
    arena->top.block = *link;
    arena->top.used = 0;
    return true;
}

void *icai_arena_take(icai_arena *arena, size_t bytes)
{
    icai_mark *top = &arena->top;
    size_t padded = bytes + padding(bytes, ICAI_ALIGNMENT);
    if ((!top->block || top->block->size - top->used < padded) && !advance(arena, padded))
        return nullptr;
    char *start = top->block->start + top->used;
    top->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    return start;
}

void *icai_arena_take_bulk(icai_arena *arena, size_t bytes)
{
    icai_arena_block *block = new_block(arena, bytes);
    if (!block)
        return nullptr;
    block->next = arena->top.bulk;
    arena->top.bulk = block;
    arena->bulk_bytes += block->size;
    return block->start;
}

void icai_arena_rewind(icai_arena *arena, icai_mark mark)
{
    while (arena->top.bulk != mark.bulk) {
        icai_arena_block *block = arena->top.bulk;
        arena->top.bulk = block->next;
        arena->bulk_bytes -= block->size;
        free_block(arena, block);
    }
    arena->top = mark;
#ifdef __SANITIZE_ADDRESS__
    size_t used = mark.used;
    for (icai_arena_block *block = mark.block ? mark.block : arena->first; block;
         block = block->next, used = 0)
        ASAN_POISON_MEMORY_REGION(block->start + used, block->size - used);
#endif
}

void icai_arena_clear(icai_arena *arena, size_t keep)
{
    icai_arena_rewind(arena, (icai_mark){});
    icai_arena_block **link = &arena->first;
    for (; *link && (*link)->size <= keep; link = &(*link)->next)
        keep -= (*link)->size;
    while (*link) {
        icai_arena_block *block = *link;
        *link = block->next;
        free_block(arena, block);
    }
}

/* The part of the C library that ciphers use. It is the same for every compiler and CPU. */
#include <stddef.h>

#include "port.h"

#define WEAK __attribute__((weak))
#define ALIGNED(pointer) (((uintptr_t)(pointer) & 3) == 0)
typedef uint32_t __attribute__((may_alias)) word;

WEAK void *memcpy(void *to, const void *from, size_t length) {
    uint8_t *out = to;
    const uint8_t *in = from;
    if (ALIGNED(out) && ALIGNED(in))
        for (; length >= 4; length -= 4, out += 4, in += 4)
            *(word *)out = *(const word *)in;
    while (length--)
        *out++ = *in++;
    return to;
}

WEAK void *memmove(void *to, const void *from, size_t length) {
    if ((uintptr_t)to - (uintptr_t)from >= length)
        return memcpy(to, from, length);
    while (length--)
        ((uint8_t *)to)[length] = ((const uint8_t *)from)[length];
    return to;
}

WEAK void *memset(void *to, int value, size_t length) {
    uint8_t *out = to;
    uint32_t four = (uint8_t)value;
    four |= four << 8;
    four |= four << 16;
    if (ALIGNED(out))
        for (; length >= 4; length -= 4, out += 4)
            *(word *)out = four;
    while (length--)
        *out++ = (uint8_t)value;
    return to;
}

WEAK int memcmp(const void *left, const void *right, size_t length) {
    for (const uint8_t *a = left, *b = right; length--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

WEAK size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

#ifdef __arm__
#define EABI(suffix)                                                                          \
    WEAK void __aeabi_memcpy##suffix(void *to, const void *from, size_t n) { memcpy(to, from, n); }   \
    WEAK void __aeabi_memmove##suffix(void *to, const void *from, size_t n) { memmove(to, from, n); } \
    WEAK void __aeabi_memset##suffix(void *to, size_t n, int value) { memset(to, value, n); }         \
    WEAK void __aeabi_memclr##suffix(void *to, size_t n) { memset(to, 0, n); }
EABI()
EABI(4)
EABI(8)
#endif

WEAK void exit(int code) {
    for (;;)
        XBENCH_PORT[XBENCH_EXIT] = (uint32_t)code;
}

WEAK void abort(void) { exit(134); }
WEAK void __assert_fail(void) { abort(); }
WEAK void __assert_func(void) { abort(); }

uint32_t xbench_read(void) { return XBENCH_PORT[XBENCH_DATA]; }
void xbench_write(uint32_t word) { XBENCH_PORT[XBENCH_DATA] = word; }

/* Buffers grow up from the program's data, and the heap down from the end of RAM. */
typedef struct Block {
    size_t size;
    struct Block *next_free;
} Block;

extern uint32_t xbench_free_start[], xbench_ram_end[];
static uint8_t *arena_end, *heap_start = (uint8_t *)xbench_ram_end;
static Block *free_blocks;
static size_t in_use, peak;

static void need_room(size_t size) {
    if (arena_end > heap_start || size > (size_t)(heap_start - arena_end))
        exit(-12);
}

uint32_t *xbench_arena(uint32_t words) {
    arena_end = (uint8_t *)(xbench_free_start + words);
    need_room(0);
    peak = in_use;
    return xbench_free_start;
}

uint32_t xbench_heap_peak(void) { return peak; }

WEAK void *malloc(size_t size) {
    need_room(size);
    size = (size + 7) & ~(size_t)7;
    Block **link = &free_blocks;
    while (*link && (*link)->size != size)
        link = &(*link)->next_free;
    Block *block = *link;
    if (block) {
        *link = block->next_free;
    } else {
        need_room(size + sizeof *block);
        heap_start -= size + sizeof *block;
        block = (Block *)heap_start;
        block->size = size;
    }
    in_use += size;
    peak = in_use > peak ? in_use : peak;
    return block + 1;
}

WEAK void *calloc(size_t count, size_t size) { return memset(malloc(count * size), 0, count * size); }

WEAK void free(void *memory) {
    if (!memory)
        return;
    Block *block = (Block *)memory - 1;
    in_use -= block->size;
    block->next_free = free_blocks;
    free_blocks = block;
}

/* Heap allocation that never returns null: running out of memory ends the program with a message.
   So a size that comes from a file must be checked against that file first. */
#ifndef BINLITE_SUPPORT_MEMORY_H
#define BINLITE_SUPPORT_MEMORY_H

#include "support/span.h"

/* Room for COUNT items of SIZE bytes. Release it with free. */
void *allocate(size_t count, size_t size);
void *allocate_zeroed(size_t count, size_t size);
void *reallocate(void *block, size_t count, size_t size);

/* Zeroed too, but by writing, for a hash table: a page that is read before it is written costs two
   faults. */
void *allocate_cleared(size_t count, size_t size);

/* A copy of LENGTH characters, with a NUL after them. */
char *copy_text(const char *text, size_t length);

/* Zeroed memory straight from the kernel. Large blocks ask for huge pages, since page faults
   otherwise cost more than the work done in the pages. */
void *allocate_pages(size_t size);
void release_pages(void *pages, size_t size);

enum { CACHE_LINE_SIZE = 64, HUGE_PAGE_SIZE = 2 << 20 };

/* A heap block that is one huge page. Its first use costs as much as 50 small page faults, in place
   of 512. Release it with free. */
void *allocate_huge_page(void);

/* Has the kernel supply these pages now. No byte changes, so any thread may be using them. */
void prefault_pages(const void *start, size_t size);

/* Has the kernel supply the heap's first pages in one call. For a program whose whole run is so
   short that their faults would be a tenth of it. */
void prefault_heap(void);

_Noreturn void out_of_memory(void);

/* For work that frees large blocks and soon needs the like again, which would otherwise go back to
   the kernel each time. */
void keep_freed_memory(void);

/* Asks for huge pages under the next SIZE bytes or so of small allocations. Only the first call
   counts. Returns where they are likely to go, which is for prefault_pages alone. */
struct span expect_large_heap(size_t size);

#endif

#include "support/memory.h"

#include "support/address_space.h"
#include "support/bits.h"
#include "support/diagnostics.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_HEAP_BLOCK = 30 << 20 };

void out_of_memory(void) { fatal_at_once("out of memory"); }

static size_t total_size(size_t count, size_t size) {
  if (size && count > PTRDIFF_MAX / size)
    out_of_memory();
  return count && size ? count * size : 1;
}

/* The advice covers whole pages, so that it does not split the block's mapping in two, which
   would stop realloc from moving the block without a copy. */
static void *finish_allocation(void *block, size_t size) {
  if (!block)
    out_of_memory();
  if (size >= 2 * HUGE_PAGE_SIZE) {
    size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - into_page, size + into_page, MADV_HUGEPAGE);
  }
  return block;
}

void *allocate(size_t count, size_t size) { return reallocate(NULL, count, size); }

void *allocate_zeroed(size_t count, size_t size) {
  size_t total = total_size(count, size);
  return finish_allocation(calloc(1, total), total);
}

void *allocate_cleared(size_t count, size_t size) {
  return memset(allocate(count, size), 0, count * size);
}

void *reallocate(void *block, size_t count, size_t size) {
  size_t total = total_size(count, size);
  return finish_allocation(realloc(block, total), total);
}

char *copy_text(const char *text, size_t length) {
  return memcpy(allocate_zeroed(length + 1, 1), text, length);
}

static size_t distance_to_boundary(const void *address, size_t alignment) {
  return align_up((uintptr_t)address, alignment) - (uintptr_t)address;
}

/* From a quarter of a huge page on, clearing a whole one is cheaper than the small faults. */
static size_t mapping_size(size_t size) {
  return size >= HUGE_PAGE_SIZE / 4 ? align_up(size, HUGE_PAGE_SIZE) : size;
}

void *allocate_pages(size_t size) {
  size = mapping_size(total_size(1, size));
  size_t slack = size >= HUGE_PAGE_SIZE ? HUGE_PAGE_SIZE : 0;
  char *mapping =
      mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    out_of_memory();
  if (!slack)
    return mapping;

  size_t lead = distance_to_boundary(mapping, HUGE_PAGE_SIZE);
  if (lead)
    munmap(mapping, lead);
  munmap(mapping + lead + size, slack - lead);
  madvise(mapping + lead, size, MADV_HUGEPAGE);
  return mapping + lead;
}

void *allocate_huge_page(void) {
  void *block = aligned_alloc(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
  if (!block)
    out_of_memory();
  madvise(block, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
  return block;
}

void release_pages(void *pages, size_t size) { munmap(pages, mapping_size(total_size(1, size))); }

/* This block is mapped, and freeing it makes glibc's malloc serve such sizes from the heap, and
   keep as much of that when it is free. */
void keep_freed_memory(void) {
  static void *volatile block;
  if (!can_spare_address_space(LARGEST_HEAP_BLOCK))
    return;
  block = allocate(LARGEST_HEAP_BLOCK, 1);
  free(block);
}

/* A large block is allocated, which asks for huge pages, and then shrunk, which gives those pages
   back to the heap. The part before the first huge page is kept, so that the next allocations start
   on one. */
struct span expect_large_heap(size_t size) {
  static void *volatile unused;
  static struct span heap;
  static bool was_called;
  if (was_called)
    return heap;
  was_called = true;
  if (!can_spare_address_space(LARGEST_HEAP_BLOCK))
    return heap;
  keep_freed_memory();
  size = min_u64(max_u64(size, 2 * (uint64_t)HUGE_PAGE_SIZE), LARGEST_HEAP_BLOCK);
  void *block = allocate(size, 1);
  heap = (struct span){block, size};
  unused = reallocate(block, distance_to_boundary(block, HUGE_PAGE_SIZE), 1);
  (void)unused;
  return heap;
}

void prefault_pages(const void *start, size_t size) {
  enum { POPULATE_WRITE = 23 }; /* Linux's name for it is not in every libc. */
  size_t lead = min_u64(distance_to_boundary(start, (size_t)sysconf(_SC_PAGESIZE)), size);
  madvise((char *)start + lead, size - lead, POPULATE_WRITE);
}

void prefault_heap(void) {
  enum { SIZE = 120 << 10 };
  void *block = allocate(SIZE, 1);
  prefault_pages(block, SIZE);
  free(block);
}

/* Compiler extensions, each behind a feature test and beside a plain C11 version. */
#ifndef BINLITE_SUPPORT_COMPILER_H
#define BINLITE_SUPPORT_COMPILER_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define HAVE_BUILTINS 1
#else
#define HAVE_BUILTINS 0
#endif

#ifdef __GNUC__
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first)
#endif

#if HAVE_BUILTINS
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 64") /* Goes before a loop with a fixed count. */
#else
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#define ALWAYS_INLINE inline
#define NEVER_INLINE
#define UNROLLED
#endif

/* The number of bits that VALUE needs: 0 for 0, 64 for the top bit. */
static inline unsigned bit_width(uint64_t value) {
#if HAVE_BUILTINS
  return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
#else
  unsigned width = 0;
  for (; value; value >>= 1)
    width++;
  return width;
#endif
}

/* The position of the lowest set bit. VALUE must not be zero. */
static inline unsigned lowest_set_bit(uint64_t value) {
#if HAVE_BUILTINS
  return (unsigned)__builtin_ctzll(value);
#else
  return bit_width(value & (0 - value)) - 1;
#endif
}

/* The two halves of the 128-bit product, combined by exclusive or. */
static inline uint64_t multiply_and_fold(uint64_t a, uint64_t b) {
#if HAVE_BUILTINS && defined(__SIZEOF_INT128__)
  __uint128_t product = (__uint128_t)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
  uint64_t a_low = (uint32_t)a;
  uint64_t b_low = (uint32_t)b;
  uint64_t first_cross = (a >> 32) * b_low + (a_low * b_low >> 32);
  uint64_t second_cross = a_low * (b >> 32) + (uint32_t)first_cross;
  return a * b ^ ((a >> 32) * (b >> 32) + (first_cross >> 32) + (second_cross >> 32));
#endif
}

#endif

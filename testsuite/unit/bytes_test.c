/* The checked span and cursor, and the buffer that writes what they read. */
#include "support/bits.h"
#include "support/buffer.h"
#include "support/byte_class.h"
#include "support/cursor.h"
#include "testsuite/unit/unit.h"

enum { ROUNDS = 20000 };

static const uint8_t sample_bytes[] = {1, 2, 3, 4, 'a', 0, 'b'};
static const struct span sample = {sample_bytes, sizeof sample_bytes};

static void test_spans(void) {
  struct span part;
  check("a slice may end at the end", span_slice(sample, 4, 3, &part) && part.size == 3);
  check("a slice past the end is empty", !span_slice(sample, 4, 4, &part) && part.size == 0);
  check("an offset that wraps is refused", !span_slice(sample, UINT64_MAX, 2, &part));
  check("a table whose size wraps is refused", !span_table(sample, 0, UINT64_C(1) << 63, 2, &part));
  check("a string is found in a table", same_text(span_string(sample, 4), "a"));
  check("a string without its NUL is refused", span_string(sample, 6) == NULL);
}

static void test_cursors(void) {
  struct cursor little = cursor_over(sample, false);
  struct cursor big = cursor_over(sample, true);
  check("both byte orders are read",
        cursor_u32(&little) == 0x04030201 && cursor_u32(&big) == 0x01020304);
  check("an overrun reads zero and fails", cursor_u32(&little) == 0 && little.failed);
  check("a failure sticks", cursor_u8(&little) == 0 && cursor_at_end(&little));
  struct cursor unended = cursor_at(sample, 6, false);
  check("an unended string fails", same_text(cursor_string(&unended), "") && unended.failed);
  struct span part;
  check("a null span has empty parts", span_slice((struct span){0}, 0, 0, &part) &&
                                           part.size == 0 && span_from(part, 4).size == 0);
  struct cursor absent = cursor_at((struct span){0}, 0, false);
  check("a null span reads as an empty one",
        !absent.failed && cursor_at_end(&absent) && cursor_u32(&absent) == 0 && absent.failed);
}

static bool numbers_round_trip(void) {
  uint64_t seed = 1;
  bool same = true;
  struct buffer buffer = {0};
  for (unsigned round = 0; round < ROUNDS; round++) {
    uint64_t value = next_random(&seed) >> round % 64;
    int64_t signed_value = sign_extend(value, round % 64 + 1);
    unsigned size = round % 8 + 1;
    buffer.size = 0;
    buffer_append_uleb(&buffer, value);
    buffer_append_sleb(&buffer, signed_value);
    buffer_append_uint(&buffer, value, size, round & 8);
    struct cursor cursor = cursor_over(buffer_span(&buffer), round & 8);
    same &= cursor_uleb(&cursor) == value;
    same &= cursor_sleb(&cursor) == signed_value;
    same &= cursor_uint(&cursor, size) == (value & low_bits(size * 8));
    same &= cursor_at_end(&cursor) && !cursor.failed;
  }
  buffer_release(&buffer);
  return same;
}

static bool byte_classes_agree(void) {
  enum { MASKS = 3 };
  uint64_t state = 1;
  bool same = true;
  for (unsigned round = 0; round < ROUNDS / 10; round++) {
    struct byte_class set = {0};
    uint8_t bytes[MASKS * BYTES_PER_MASK];
    uint64_t fast[MASKS] = {0}, plain[MASKS] = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
      bytes[i] = (uint8_t)next_random(&state);
    byte_class_add(&set, bytes[0], bytes[1]);
    byte_class_add(&set, bytes[2], bytes[2]);
    struct span input = {bytes, next_random(&state) % (sizeof bytes + 1)};
    byte_class_masks(&set, input, fast);
    byte_class_masks_plain(&set, input, plain);
    same &= memcmp(fast, plain, sizeof fast) == 0;
  }
  return same;
}

int main(void) {
  test_spans();
  test_cursors();
  check("LEB128 and fixed numbers read back as written", numbers_round_trip());
  check("vectors classify bytes as the plain loop does", byte_classes_agree());
  return 0;
}

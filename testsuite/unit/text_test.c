/* The writer against printf, JSON, lines of text input, and spelling suggestions. */
#include "support/input_file.h"
#include "support/json.h"
#include "support/spelling.h"
#include "support/writer.h"
#include "testsuite/unit/unit.h"

#include <inttypes.h>

enum { ROUNDS = 20000 };

static void write_in_every_form(struct writer *out, uint64_t value, unsigned width) {
  write_hex(out, value);
  write_hex_zeros(out, value, width);
  write_decimal(out, value);
  write_signed(out, (int64_t)value);
  write_padded(out, value, 8, width, '0');
  write_padded(out, value, 10, width, ' ');
}

static bool numbers_match_printf(void) {
  uint64_t seed = 1;
  bool same = true;
  struct writer out = {0};
  for (unsigned round = 0; round < ROUNDS; round++) {
    uint64_t value = next_random(&seed) >> round % 64;
    int width = (int)(round % 17);
    char expected[200];
    snprintf(expected, sizeof expected,
             "%" PRIx64 "%0*" PRIx64 "%" PRIu64 "%" PRId64 "%0*" PRIo64 "%*" PRIu64, value, width,
             value, value, (int64_t)value, width, value, width, value);
    writer_clear(&out);
    write_in_every_form(&out, value, (unsigned)width);
    same &= string_is(writer_text(&out), expected);
  }
  writer_release(&out);
  return same;
}

static bool controls_are_made_visible(void) {
  struct writer out = {0};
  write_printable(&out, string_of("red\033[31m\r"));
  bool visible = string_is(writer_text(&out), "red^[[31m^M");
  writer_release(&out);
  return visible;
}

static bool any_bytes_give_valid_json(void) {
  struct writer out = {0};
  struct json json = {.out = &out};
  json_begin_object(&json, NULL);
  json_text(&json, "name", "\"\n\xc3\xa9\xff\xc0\x80");
  json_begin_array(&json, "list");
  json_hex(&json, NULL, UINT64_MAX);
  json_text(&json, NULL, NULL);
  json_end_array(&json);
  json_end_line(&json);
  bool valid =
      string_is(writer_text(&out), "{\"name\":\"\\\"\\u000a\xc3\xa9\\udcff\\udcc0\\udc80\","
                                   "\"list\":[\"0xffffffffffffffff\",null]}\n");
  writer_release(&out);
  return valid;
}

static bool lines_lose_their_ends(void) {
  struct string rest = without_byte_order_mark(string_of("\xef\xbb\xbfone\r\n\ntwo"));
  struct string line;
  return text_next_line(&rest, &line) && string_is(line, "one") && text_next_line(&rest, &line) &&
         string_is(line, "") && text_next_line(&rest, &line) && string_is(line, "two") &&
         !text_next_line(&rest, &line);
}

static struct string nearest_option(const char *typed) {
  static const char *const candidates[] = {"dynamic", "demangle", "defined-only"};
  struct spelling_search search = {.typed = string_of(typed)};
  for (size_t i = 0; i < COUNT_OF(candidates); i++)
    spelling_consider(&search, string_of(candidates[i]));
  return search.best;
}

int main(void) {
  check("numbers are written as printf writes them", numbers_match_printf());
  check("control characters are made visible", controls_are_made_visible());
  check("any bytes give valid JSON", any_bytes_give_valid_json());
  check("lines lose a byte-order mark and CRLF", lines_lose_their_ends());
  check("a near spelling is found", string_is(nearest_option("demangel"), "demangle"));
  check("a far spelling is not", nearest_option("verbose").length == 0);
  return 0;
}

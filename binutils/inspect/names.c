/* Nearly every name is plain ASCII and is copied as it is. The rest go a character at a time. */
#include "binutils/inspect/names.h"

#include "support/address_space.h"
#include "support/bits.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/utf8.h"

#include <unistd.h>

#define HIGHLIGHT_ON "\033[31;47m"
#define HIGHLIGHT_OFF "\033[0m"

enum { UTF8_MAX_LENGTH = 4, ASCII_DELETE = 0x7f };

static const struct option_keyword unicode_keywords[] = {
    {"default", UNICODE_AS_IS}, {"d", UNICODE_AS_IS},
    {"locale", UNICODE_AS_IS},  {"l", UNICODE_AS_IS},
    {"show", UNICODE_AS_IS},    {"escape", UNICODE_ESCAPE},
    {"e", UNICODE_ESCAPE},      {"highlight", UNICODE_HIGHLIGHT},
    {"h", UNICODE_HIGHLIGHT},   {"hex", UNICODE_HEX},
    {"x", UNICODE_HEX},         {"invalid", UNICODE_INVALID},
    {"i", UNICODE_INVALID},     {0},
};

bool output_is_terminal(void) { return isatty(STDOUT_FILENO); }

enum unicode_display parse_unicode_display(const struct option_row *row, const char *argument) {
  enum unicode_display display = option_keyword(row, argument, unicode_keywords);
  if (display != UNICODE_HIGHLIGHT)
    return display;
  allow_colour_on_standard_output();
  return output_is_terminal() ? display : UNICODE_ESCAPE;
}

/* Tests eight bytes at once: one that is below ' ' or above '~' ends up with its top bit set. */
bool is_plain_ascii(struct string text) {
  const uint64_t ones = UINT64_MAX / UINT8_MAX;
  const uint8_t *bytes = (const uint8_t *)text.data;
  uint64_t marks = 0;
  if (text.length < sizeof marks) {
    for (size_t at = 0; at < text.length; at++)
      marks |= (uint8_t)(bytes[at] - ' ') > '~' - ' ';
    return !marks;
  }
  size_t last = text.length - sizeof marks;
  for (size_t at = 0; at < text.length; at += sizeof marks) {
    uint64_t word = load_le64(bytes + (at < last ? at : last));
    marks |= word | (word - ones * ' ') | (word + ones);
  }
  return !(marks & ones * 0x80);
}

static void write_multibyte(struct writer *out, enum unicode_display display, struct string bytes,
                            uint32_t code_point) {
  if (display == UNICODE_HEX || display == UNICODE_INVALID) {
    write_text(out, display == UNICODE_HEX ? "<0x" : "{0x");
    for (size_t i = 0; i < bytes.length; i++)
      write_hex_zeros(out, (uint8_t)bytes.data[i], 2);
    write_char(out, display == UNICODE_HEX ? '>' : '}');
    return;
  }
  write_text(out, display == UNICODE_HIGHLIGHT ? HIGHLIGHT_ON "\\u" : "\\u");
  write_hex_zeros(out, code_point, bytes.length == UTF8_MAX_LENGTH ? 6 : 4);
  write_text(out, display == UNICODE_HIGHLIGHT ? HIGHLIGHT_OFF : "");
}

static void write_converted(struct writer *out, const struct name_style *style,
                            struct string text) {
  for (size_t at = 0, length; at < text.length; at += length) {
    struct string rest = {text.data + at, text.length - at};
    uint32_t code_point;
    length = style->unicode == UNICODE_AS_IS ? 0 : utf8_decode(rest, &code_point);
    if (length > 1) {
      write_multibyte(out, style->unicode, (struct string){rest.data, length}, code_point);
      continue;
    }
    length = 1;
    uint8_t byte = (uint8_t)rest.data[0];
    if (byte < ' ' || byte == ASCII_DELETE)
      write_printable(out, (struct string){rest.data, 1});
    else if (style->shows_broken_bytes && style->unicode != UNICODE_AS_IS && byte > ASCII_DELETE)
      write_multibyte(out, UNICODE_INVALID, (struct string){rest.data, 1}, 0);
    else
      write_char(out, (char)byte);
  }
}

static bool needs_conversion(const struct name_style *style, struct string text) {
  return (style->shows_controls || style->unicode != UNICODE_AS_IS) && !is_plain_ascii(text);
}

void write_name(struct writer *out, const struct name_style *style, const char *name) {
  struct string text = string_of(name);
  if (needs_conversion(style, text))
    write_converted(out, style, text);
  else
    write_string(out, text);
}

void write_name_left(struct writer *out, const struct name_style *style, const char *name,
                     size_t width) {
  if (!needs_conversion(style, string_of(name))) {
    write_left(out, name, width);
    return;
  }
  struct writer converted = {0};
  write_converted(&converted, style, string_of(name));
  write_left(out, writer_c_string(&converted), width);
  writer_release(&converted);
}

void write_symbol_name(struct writer *out, const struct name_style *style, struct string name) {
  /* A Rust name can spell any character in plain ASCII, so --unicode must see it demangled. */
  if (style->unicode == UNICODE_AS_IS && !needs_conversion(style, name)) {
    write_demangled(out, name, style->demangle);
    return;
  }
  struct writer demangled = {0};
  write_demangled(&demangled, name, style->demangle);
  write_converted(out, style, writer_text(&demangled));
  writer_release(&demangled);
}

/* The threads divide the slots among them, so that memory does not grow with their number. */
enum { ALL_MEMO_SLOTS = 1 << 17, FEWEST_MEMO_SLOTS = 1 << 12, MEMO_TEXT_PER_SLOT = 96 };
enum { LONGEST_MEMO_NAME = 64 << 10 };

struct memo_slot {
  uint32_t hash, start, stored_length, shown_length;
};

/* A cache of demangled names. A name that has the same slot as an earlier one takes its place. */
struct name_memo {
  struct writer text; /* Each name as it is stored, and then as it is shown. */
  struct memo_slot *slots;
  size_t slot_count;
};

static _Thread_local struct name_memo thread_memo;

static void start_memo(struct name_memo *memo) {
  size_t share = ALL_MEMO_SLOTS >> bit_width(parallel_thread_count() - 1);
  bool has_room = can_spare_address_space((uint64_t)ALL_MEMO_SLOTS * MEMO_TEXT_PER_SLOT);
  memo->slot_count = has_room ? max_u64(share, FEWEST_MEMO_SLOTS) : FEWEST_MEMO_SLOTS;
  memo->slots = allocate_pages(memo->slot_count * sizeof *memo->slots);
  writer_reserve(&memo->text, memo->slot_count * MEMO_TEXT_PER_SLOT + LONGEST_MEMO_NAME);
}

static struct memo_slot *slot_for(const struct name_memo *memo, uint64_t hash) {
  return &memo->slots[hash >> 32 & (memo->slot_count - 1)];
}

static const struct memo_slot *recall(struct name_memo *memo, const struct name_style *style,
                                      struct string name, uint64_t hash) {
  struct memo_slot *slot = slot_for(memo, hash);
  if (slot->hash == (uint32_t)hash && slot->stored_length == name.length &&
      memcmp(memo->text.start + slot->start, name.data, name.length) == 0)
    return slot;
  if (writer_text(&memo->text).length > memo->slot_count * MEMO_TEXT_PER_SLOT) {
    writer_clear(&memo->text);
    memset(memo->slots, 0, memo->slot_count * sizeof *memo->slots);
  }
  size_t start = writer_text(&memo->text).length;
  write_string(&memo->text, name);
  write_symbol_name(&memo->text, style, name);
  *slot = (struct memo_slot){(uint32_t)hash, (uint32_t)start, (uint32_t)name.length,
                             (uint32_t)(writer_text(&memo->text).length - start - name.length)};
  return slot;
}

uint64_t recurring_name_hash(const struct name_style *style, struct string name) {
  bool is_worth_keeping = style->demangle->style != DEMANGLE_NONE &&
                          string_starts_with(name, "_Z") && name.length <= LONGEST_MEMO_NAME;
  return is_worth_keeping ? hash_string(name) : 0;
}

void write_recurring_symbol_name(struct writer *out, const struct name_style *style,
                                 struct string name, uint64_t hash) {
  struct name_memo *memo = &thread_memo;
  if (!hash) {
    write_symbol_name(out, style, name);
    return;
  }
  if (!memo->slots)
    start_memo(memo);
  const struct memo_slot *slot = recall(memo, style, name, hash);
  write_bytes(out, memo->text.start + slot->start + slot->stored_length, slot->shown_length);
}

void prefetch_recurring_names(uint64_t soon, uint64_t later) {
  enum { TYPICAL_LINES = 4 };
  const struct name_memo *memo = &thread_memo;
  if (!memo->slots)
    return;
  PREFETCH(slot_for(memo, later));
  const char *text = memo->text.start + slot_for(memo, soon)->start;
  for (size_t i = 0; i < TYPICAL_LINES; i++)
    PREFETCH(text + i * CACHE_LINE_SIZE);
}

void write_version_suffix(struct writer *out, const struct name_style *style,
                          const struct object_symbol *symbol, struct object_version version) {
  if (!version.name || !version.name[0])
    return;
  write_char(out, '@');
  if (!version.is_hidden && !object_symbol_is_undefined(symbol))
    write_char(out, '@');
  write_name(out, style, version.name);
}

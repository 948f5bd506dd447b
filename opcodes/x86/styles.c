/* Finds the parts of a printed instruction, for colour. Working from the text keeps this cost out
   of the printer. */
#include "opcodes/x86/disassembly.h"
#include "opcodes/x86/encoder.h"

#include <ctype.h>

struct scan {
  const struct x86_dialect *dialect;
  struct string text;
  uint8_t *styles;
  size_t at;
  bool in_address; /* Intel's, after a segment or a bracket. */
};

static char peek(const struct scan *scan, size_t ahead) {
  return scan->at + ahead < scan->text.length ? scan->text.data[scan->at + ahead] : '\0';
}

static void mark(struct scan *scan, size_t length, enum text_style style) {
  memset(scan->styles + scan->at, style, length);
  scan->at += length;
}

/* The length of the letters and digits that follow the first SKIPPED characters, with those. */
static size_t word_length(const struct scan *scan, size_t skipped) {
  while (isalnum((unsigned char)peek(scan, skipped)))
    skipped++;
  return skipped;
}

/* Whether a space is the one in a name such as "fneni(8087 only)". */
static bool is_in_remark(const struct scan *scan, size_t ahead) {
  return peek(scan, ahead + 1) == 'o' && peek(scan, ahead + strlen(" only")) == ')';
}

/* Prefixes have the style of the mnemonic, and so does the space after a pseudo-prefix. */
static void scan_mnemonic(struct scan *scan) {
  for (bool is_prefix = true; is_prefix && scan->at < scan->text.length;) {
    size_t length = 0;
    while (peek(scan, length) && (peek(scan, length) != ' ' || is_in_remark(scan, length)))
      length++;
    struct x86_word word;
    struct string name = {scan->text.data + scan->at, length};
    is_prefix = x86_find_word(name, scan->dialect->syntax, &word) && word.prefix;
    bool is_marked = peek(scan, 0) == '{';
    mark(scan, length + is_marked, peek(scan, 0) == '.' ? STYLE_DIRECTIVE : STYLE_MNEMONIC);
    while (peek(scan, 0) == ' ')
      mark(scan, 1, STYLE_TEXT);
  }
}

static void scan_number(struct scan *scan) {
  bool is_hex = peek(scan, 0) == '-' || peek(scan, 1) == 'x';
  char before = scan->text.data[scan->at - 1];
  enum text_style style = STYLE_IMMEDIATE;
  if (is_hex && scan->styles[0] != STYLE_DIRECTIVE &&
      (scan->dialect->syntax == X86_ATT || scan->in_address))
    style = STYLE_ADDRESS_OFFSET;
  bool is_plain = before == '{' || (before == ',' && !is_hex && scan->dialect->syntax == X86_INTEL);
  mark(scan, word_length(scan, 1), is_plain ? STYLE_TEXT : style);
}

static void scan_name(struct scan *scan) {
  size_t sigil = peek(scan, 0) == '%';
  size_t length = word_length(scan, sigil);
  struct string name = {scan->text.data + scan->at + sigil, length - sigil};
  bool is_register = x86_find_register(name, 64).class || x86_find_register(name, 32).class;
  if (is_register && peek(scan, length) == '(')
    length += strlen("(0)");
  scan->in_address |= is_register && peek(scan, length) == ':';
  mark(scan, length, is_register ? STYLE_REGISTER : STYLE_TEXT);
}

static void scan_token(struct scan *scan) {
  unsigned char first = (unsigned char)peek(scan, 0);
  if (first == '$') {
    mark(scan, word_length(scan, 1), STYLE_IMMEDIATE);
  } else if (isdigit(first) || (first == '-' && isdigit((unsigned char)peek(scan, 1)))) {
    scan_number(scan);
  } else if (first == '?' || (first == '%' && peek(scan, 1) == '?')) {
    mark(scan, 1 + (first == '%'), STYLE_REGISTER);
  } else if (first == '(' && peek(scan, 1) == '%' && peek(scan, 2) == 'd' && peek(scan, 3) == 'x') {
    mark(scan, strlen("(%dx)"), STYLE_TEXT);
  } else if (first == '%' || isalpha(first)) {
    scan_name(scan);
  } else if (first == ' ' && peek(scan, 1) == ' ') {
    mark(scan, scan->text.length - scan->at, STYLE_COMMENT);
  } else {
    scan->in_address = first == '[' || (scan->in_address && first != ',');
    mark(scan, 1, STYLE_TEXT);
  }
}

void x86_find_styles(const struct disassembler *disassembler, struct string text, uint8_t *styles) {
  struct scan scan = {.dialect = &disassembler->x86, .text = text};
  scan.styles = styles;
  scan_mnemonic(&scan);
  while (scan.at < text.length)
    scan_token(&scan);
}

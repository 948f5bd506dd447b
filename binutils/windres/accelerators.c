/* ACCELERATORS: a table of keys and the commands that they send. */
#include "binutils/windres/print.h"
#include "binutils/windres/script.h"

#include <ctype.h>

enum { VIRTKEY = 1, CONTROL = 8, IS_LAST = 0x80, ENTRY_SIZE = 8 };

static const struct named_value key_flags[] = {
    {VIRTKEY, "VIRTKEY"}, {2, "NOINVERT"}, {4, "SHIFT"}, {CONTROL, "CONTROL"},
    {0x10, "ALT"},        {0, "ASCII"},    {0},
};

/* "c" is a character, and "^C" is the key C with Control. */
static uint16_t read_character(struct script *script, unsigned *flags) {
  const struct token start = script->lexer.token;
  struct cursor units = cursor_over(read_units(script), false);
  uint16_t key = cursor_u16(&units);
  if (key == '^' && !cursor_at_end(&units)) {
    *flags = VIRTKEY | CONTROL;
    key = cursor_u16(&units);
  }
  if (units.failed || !cursor_at_end(&units))
    fail_at(&start, "an accelerator is one character, or `^' and one");
  return key;
}

/* KEY, COMMAND {[,] FLAG} */
static void compile_entry(struct script *script) {
  struct lexer *lexer = &script->lexer;
  unsigned flags = 0;
  bool is_character = lexer->token.kind == TOKEN_STRING;
  uint16_t key = is_character ? read_character(script, &flags) : read_short(script);
  uint16_t command = read_short(script);
  for (const struct named_value *flag; take(lexer, ','), (flag = take_one_of(lexer, key_flags));)
    flags |= flag->value;
  /* A letter's key has the number of its capital. The small letters' numbers are other keys. */
  if (is_character && (flags & VIRTKEY) && key <= INT8_MAX)
    key = (uint16_t)toupper(key);
  put16(script, flags);
  put16(script, key);
  put32(script, command);
}

void compile_accelerators(struct script *script) {
  expect_begin(&script->lexer);
  while (!take_end(&script->lexer))
    compile_entry(script);
  if (script->out.size)
    script->out.data[script->out.size - ENTRY_SIZE] |= IS_LAST;
}

void print_accelerators(struct printer *printer) {
  struct cursor *data = &printer->data;
  print_heading(printer, "ACCELERATORS");
  print_begin(printer);
  for (unsigned flags = 0; !(flags & IS_LAST) && !data->failed;) {
    flags = cursor_u16(data);
    uint16_t key = cursor_u16(data);
    print_line(printer, "");
    if (key <= INT8_MAX && (isupper(key) || isdigit(key) || (islower(key) && !(flags & VIRTKEY))))
      write_format(&printer->out, "\"%c\"", key);
    else
      write_decimal(&printer->out, key);
    print_decimal(printer, (uint16_t)cursor_u32(data));
    print_flags(printer, flags & ~IS_LAST, key_flags);
  }
  print_end(printer);
}

/* Lists the functions in an object file, and disassembles the one that is named. */
#include "bfdlite/object/object.h"
#include "opcodes/disassembler.h"
#include "support/input_file.h"

#include <inttypes.h>
#include <stdio.h>

static bool disassemble(struct object *object, const struct object_symbol *function,
                        struct error *error) {
  struct disassembler disassembler;
  struct span section, code;
  if (!disassembler_open(&disassembler, object->target->architecture))
    return FAIL(error, "no disassembler for %s", object->format_name);
  if (!object_section_bytes(object, function->section, &section, error))
    return false;
  if (!span_slice(section, function->address - function->section->address, function->size, &code))
    return FAIL(error, "%s lies outside its section", function->name);

  for (uint64_t address = function->address; code.size;) {
    struct decoded_instruction decoded;
    char text[INSTRUCTION_TEXT_ROOM];
    disassembler_decode(&disassembler, code, address, &decoded);
    *disassembler_print(&disassembler, &decoded, text) = '\0';
    printf("  %" PRIx64 ": %s", address, text);
    if (decoded.has_target)
      printf("%#" PRIx64, decoded.target);
    puts(decoded.has_target && decoded.text_after_target ? decoded.text_after_target : "");
    address += decoded.length;
    code = span_from(code, decoded.length);
  }
  return true;
}

static bool list_functions(const char *path, const char *wanted, struct error *error) {
  struct input_file file;
  struct arena arena = {0};
  struct object object;
  struct object_symbols symbols;
  if (!input_open(&file, path, error) || !object_open(&object, file.bytes, &arena, error) ||
      !object_read_symbols(&object, OBJECT_SYMBOL_TABLE, &symbols, error))
    return false;

  for (size_t i = 0; i < symbols.count; i++) {
    const struct object_symbol *symbol = &symbols.items[i];
    if (!(symbol->flags & OBJECT_SYMBOL_FUNCTION) || object_symbol_is_undefined(symbol))
      continue;
    printf("%c %s\n", object_symbol_letter(symbol), symbol->name);
    if (same_text(symbol->name, wanted) && !disassemble(&object, symbol, error))
      return false;
  }
  return true;
}

int main(int argc, char **argv) {
  struct error error;
  if (argc != 3) {
    fprintf(stderr, "usage: %s FILE FUNCTION\n", argv[0]);
    return 2;
  }
  if (!list_functions(argv[1], argv[2], &error)) {
    fprintf(stderr, "%s: %s\n", argv[1], error.message);
    return 1;
  }
  return 0;
}

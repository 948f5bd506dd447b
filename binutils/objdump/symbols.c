/* objdump -t and -T, and the way that other parts refer to a symbol. */
#include "binutils/objdump/objdump.h"

enum { VERSION_WIDTH = 11 };

struct symbol_list {
  const struct object *object;
  struct name_style names;
  const struct object_symbol **symbols;
};

struct object_version version_in_reference(const struct object *object,
                                           const struct object_symbol *symbol) {
  uint16_t kind =
      symbol->flags & (OBJECT_SYMBOL_DYNAMIC | OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_SYNTHETIC);
  return kind == OBJECT_SYMBOL_DYNAMIC ? object_symbol_version(object, symbol)
                                       : (struct object_version){0};
}

/* The seven columns of flags. In each, the first row that applies gives the letter. */
static const struct {
  uint16_t flag;
  uint8_t column;
  char letter;
} flag_letters[] = {
    {OBJECT_SYMBOL_LOCAL, 0, 'l'},
    {OBJECT_SYMBOL_GLOBAL, 0, 'g'},
    {OBJECT_SYMBOL_UNIQUE, 0, 'u'},
    {OBJECT_SYMBOL_WEAK, 1, 'w'},
    {OBJECT_SYMBOL_INDIRECT_FUNCTION, 4, 'i'},
    {OBJECT_SYMBOL_DEBUGGING, 5, 'd'},
    {OBJECT_SYMBOL_DYNAMIC, 5, 'D'},
    {OBJECT_SYMBOL_FUNCTION, 6, 'F'},
    {OBJECT_SYMBOL_FILE, 6, 'f'},
    {OBJECT_SYMBOL_DATA, 6, 'O'},
};

static void write_flag_letters(struct writer *out, uint16_t flags) {
  char text[] = "         ";
  for (size_t i = COUNT_OF(flag_letters); i-- > 0;)
    if (flags & flag_letters[i].flag)
      text[1 + flag_letters[i].column] = flag_letters[i].letter;
  write_bytes(out, text, sizeof text - 1);
}

static void write_version_column(struct writer *out, struct object_version version) {
  if (!version.name)
    return;
  size_t length = strlen(version.name) + version.is_hidden;
  write_text(out, version.is_hidden ? " (" : "  ");
  write_name(out, &options.names, version.name);
  write_text(out, version.is_hidden ? ")" : "");
  write_spaces(out, length < VERSION_WIDTH ? VERSION_WIDTH - length : 0);
}

static void write_visibility(struct writer *out, uint8_t other) {
  static const char *const names[] = {"", " .internal", " .hidden", " .protected"};
  if (other < COUNT_OF(names)) {
    write_text(out, names[other]);
    return;
  }
  write_text(out, " 0x");
  write_hex_zeros(out, other, 2);
}

static void write_symbol(struct writer *out, const struct symbol_list *list,
                         const struct object_symbol *symbol) {
  const struct object *object = list->object;
  write_word(out, object, symbol->address);
  write_flag_letters(out, symbol->flags);
  write_name(out, &options.names, symbol->section->name);
  if (object->elf) {
    write_char(out, '\t');
    write_word(out, object, symbol->size);
    write_version_column(out, object_symbol_version(object, symbol));
    write_visibility(out, symbol->native_other);
  }
  write_char(out, ' ');
  write_symbol_name(out, &list->names, string_of(symbol->name));
  write_char(out, '\n');
}

static void write_symbols(const void *context, size_t first, size_t end, struct writer *out,
                          struct json *json) {
  const struct symbol_list *list = context;
  for (size_t i = first; i < end; i++) {
    if (!json) {
      write_symbol(out, list, list->symbols[i]);
      continue;
    }
    json_begin_object(json, NULL);
    json_symbol_fields(json, &options.names, list->object, list->symbols[i]);
    json_end_object(json);
  }
}

static bool is_listed(const struct object_symbol *symbol) {
  return section_is_chosen(symbol->section) &&
         (options.special_symbols || !(symbol->flags & OBJECT_SYMBOL_SPECIAL));
}

void show_symbols(const struct view *view, enum object_table table) {
  bool is_dynamic = table == OBJECT_DYNAMIC_TABLE;
  struct object_symbols symbols = is_dynamic ? view->dynamic_symbols : view->symbols;
  struct symbol_list list = {
      view->object, options.names,
      ARENA_ARRAY(view->object->arena, const struct object_symbol *, symbols.count)};
  /* A script gets the names as they are: an assembler's own labels hold control characters. */
  list.names.shows_controls = output_is_terminal();
  size_t count = 0;
  for (size_t i = 0; i < symbols.count; i++)
    if (is_listed(&symbols.items[i]))
      list.symbols[count++] = &symbols.items[i];
  if (view->json) {
    json_begin_array(view->json, is_dynamic ? "dynamic_symbols" : "symbols");
    write_list(view, &list, count, write_symbols);
    json_end_array(view->json);
    return;
  }
  write_text(view->out, is_dynamic ? "DYNAMIC SYMBOL TABLE:\n" : "SYMBOL TABLE:\n");
  if (view->object->coff && !is_dynamic)
    show_coff_symbols(view);
  else
    write_list(view, &list, count, write_symbols);
  write_text(view->out, symbols.count ? "\n\n" : "no symbols\n\n\n");
}

/* STRINGTABLE. Strings are stored in blocks of sixteen, which all tables of a language share. */
#include "binutils/windres/print.h"
#include "binutils/windres/script.h"
#include "support/diagnostics.h"

struct string_block {
  uint16_t key[2]; /* The language and the block's number. */
  struct resource resource;
  struct span strings[STRINGS_PER_BLOCK];
};

static struct string_block *block_for(struct script *script, uint16_t id) {
  const uint16_t key[] = {script->resource.language, id / STRINGS_PER_BLOCK + 1};
  struct name_entry *entry =
      name_map_insert(&script->string_blocks, (struct string){(const char *)key, sizeof key});
  if (!entry->pointer) {
    struct string_block *block = entry->pointer = ARENA_NEW(script->arena, struct string_block);
    entry->name = memcpy(block->key, key, sizeof key);
    block->resource = script->resource;
    block->resource.type.number = RT_STRING;
    block->resource.name.number = key[1];
  }
  return entry->pointer;
}

/* BEGIN {ID [,] STRING [,]} END */
void compile_string_table(struct script *script) {
  struct lexer *lexer = &script->lexer;
  take_attributes(script);
  expect_begin(lexer);
  while (!take_end(lexer)) {
    const struct token start = lexer->token;
    uint16_t id = read_short(script);
    take(lexer, ',');
    struct span units = read_units(script);
    take(lexer, ',');
    if (units.size / sizeof(uint16_t) > UINT16_MAX)
      fail_at(&start, "the string is past Windows's limit of %d characters", UINT16_MAX);
    struct span *slot = &block_for(script, id)->strings[id % STRINGS_PER_BLOCK];
    if (slot->size)
      report_warning("%s:%zu: string %u replaces an earlier one", start.file, start.line, id);
    *slot = (struct span){arena_copy(script->arena, units.data, units.size), units.size};
  }
}

void add_string_blocks(struct script *script) {
  for (size_t i = 0; i < script->string_blocks.capacity; i++) {
    const struct name_entry *entry = &script->string_blocks.slots[i];
    if (!entry->name)
      continue;
    struct string_block *block = entry->pointer;
    script->out.size = 0;
    for (const struct span *text = block->strings; text < block->strings + STRINGS_PER_BLOCK;
         text++) {
      put16(script, (uint32_t)(text->size / sizeof(uint16_t)));
      buffer_append(&script->out, text->data, text->size);
    }
    block->resource.data = keep_output(script);
    VECTOR_PUSH(script->resources, block->resource);
  }
}

void print_string_table(struct printer *printer) {
  struct cursor *data = &printer->data;
  struct resource_id name = printer->resource->name;
  bool is_empty = true;
  write_text(&printer->out, "STRINGTABLE");
  print_attributes(printer);
  print_begin(printer);
  for (unsigned i = 0; i < STRINGS_PER_BLOCK; i++) {
    struct span text = cursor_span(data, cursor_u16(data) * sizeof(uint16_t));
    if (text.size == 0)
      continue;
    is_empty = false;
    print_line(printer, "");
    write_decimal(&printer->out, (name.number - 1U) * STRINGS_PER_BLOCK + i);
    write_text(&printer->out, ", ");
    print_text(printer, text);
  }
  print_end(printer);
  if (is_empty || name.name.data || name.number - 1U > UINT16_MAX / STRINGS_PER_BLOCK)
    cursor_fail(data);
}

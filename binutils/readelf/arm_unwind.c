/* --unwind for 32-bit Arm: the index in .ARM.exidx, and the instructions that it holds or points to
   in .ARM.extab. The source is the "Exception Handling ABI for the Arm Architecture". */
#include "binutils/readelf/symbol_list.h"
#include "support/bits.h"
#include "support/sort.h"

enum { WORD_SIZE = 4, ENTRY_SIZE = 8, EXIDX_CANTUNWIND = 1, LONGEST_PROGRAM = 3 + 255 * WORD_SIZE };

#define COMPACT_BIT 0x80000000U

struct key_list VECTOR(struct sort_key);

/* A place in the file. In a linked one, the section is zero and the offset is an address. */
struct place {
  uint32_t section;
  uint64_t offset;
  const char *name; /* Of the symbol that a relocation has named it by, or null. */
};

/* A section of words, with the R_ARM_PREL31 relocations that an object has for it. */
struct table {
  struct span bytes;
  uint64_t address;
  struct key_list relocations; /* From an offset to a symbol's index. */
};

struct unwinder {
  const struct view *view;
  struct writer *out; /* Under --json, it collects the text of one entry. */
  struct symbol_list symbols;
  struct key_list functions; /* By value. Each item is a symbol's index. */
  struct key_list sections;  /* Of a linked file, by address. */
  struct table **tables;     /* By section, as they are opened. */
};

static void index_file(struct unwinder *unwinder) {
  const struct elf_file *elf = &unwinder->view->elf;
  const struct elf_symbol_table *symbols = &unwinder->symbols.table;
  for (uint32_t i = 1; i < symbols->count; i++) {
    struct elf_symbol symbol = elf_symbol_at(symbols, i);
    if (symbol.type == STT_FUNC && symbol.value)
      VECTOR_PUSH(&unwinder->functions, (struct sort_key){symbol.value, i});
  }
  for (uint32_t i = 1; i < elf->section_count; i++) {
    struct elf_section section = elf_section_at(elf, i);
    if (section.flags & SHF_ALLOC && section.type != SHT_NOBITS && section.size)
      VECTOR_PUSH(&unwinder->sections, (struct sort_key){section.address, i});
  }
  sort_keys(unwinder->functions.items, unwinder->functions.count);
  sort_keys(unwinder->sections.items, unwinder->sections.count);
}

/* The last of KEYS that is not above KEY, or null. */
static const struct sort_key *last_up_to(const struct key_list *keys, uint64_t key) {
  size_t count = count_keys_below(keys->items, keys->count, key + 1);
  return count ? &keys->items[count - 1] : NULL;
}

static void read_relocations(const struct unwinder *unwinder, uint32_t index, struct table *table) {
  const struct view *view = unwinder->view;
  uint32_t found = view->elf.header.type == ET_REL ? relocation_table_of(view, index, 0) : 0;
  if (!found)
    return;
  struct elf_section header = elf_section_at(&view->elf, found);
  struct elf_relocation_table relocations;
  if (!elf_read_relocations(&view->elf, &header, view->arena, &relocations, NULL))
    return;
  struct key_list *keys = &table->relocations;
  keys->items = ARENA_ARRAY(view->arena, struct sort_key, relocations.count);
  for (size_t i = 0; i < relocations.count; i++) {
    struct elf_relocation relocation = elf_relocation_at(&relocations, i);
    if (relocation.type == R_ARM_PREL31 && relocation.symbol < unwinder->symbols.table.count)
      keys->items[keys->count++] = (struct sort_key){relocation.offset, relocation.symbol};
  }
  sort_keys(keys->items, keys->count);
}

static const struct table *open_table(const struct unwinder *unwinder, uint32_t index) {
  const struct view *view = unwinder->view;
  if (!unwinder->tables[index]) {
    struct table *table = unwinder->tables[index] = ARENA_NEW(view->arena, struct table);
    struct elf_section header = elf_section_at(&view->elf, index);
    struct error error;
    if (!elf_section_bytes(&view->elf, &header, &table->bytes, &error))
      complain(view, "%s", error.message);
    table->address = header.address;
    read_relocations(unwinder, index, table);
  }
  return unwinder->tables[index];
}

static bool read_word(const struct unwinder *unwinder, const struct table *table, uint64_t offset,
                      uint32_t *word) {
  if (!span_holds(table->bytes, offset, WORD_SIZE))
    return false;
  *word = (uint32_t)load_uint(table->bytes.data + offset, WORD_SIZE,
                              unwinder->view->elf.encoding.big_endian);
  return true;
}

/* Where the prel31 offset WORD, which lies at OFFSET in TABLE, points. */
static struct place follow_prel31(const struct unwinder *unwinder, const struct table *table,
                                  uint64_t offset, uint32_t word) {
  uint64_t distance = (uint64_t)sign_extend(word, 31);
  const struct sort_key *relocation = last_up_to(&table->relocations, offset);
  if (!relocation || relocation->key != offset)
    return (struct place){.offset = (uint32_t)(table->address + offset + distance)};
  const struct elf_symbol_table *symbols = &unwinder->symbols.table;
  struct elf_symbol symbol = elf_symbol_at(symbols, (uint32_t)relocation->item);
  return (struct place){elf_symbol_section(symbols, (uint32_t)relocation->item, &symbol),
                        (uint32_t)(symbol.value + distance),
                        symbol.name_offset ? elf_symbol_name(symbols, &symbol) : NULL};
}

/* The nearest function at or before PLACE, or 0. Only the symbols that the binary search visits are
   considered, so that the output matches GNU readelf's: the same one of several aliases is named,
   and the same places of an object stay unnamed. */
static uint32_t find_function(const struct unwinder *unwinder, struct place place,
                              uint64_t *distance) {
  enum { FARTHEST = 1 << 20 };
  const struct elf_symbol_table *symbols = &unwinder->symbols.table;
  uint64_t wanted = align_down(place.offset, 2);
  uint32_t nearest = 0;
  *distance = FARTHEST;
  for (size_t low = 0, high = unwinder->functions.count; low < high && *distance;) {
    size_t middle = (low + high) / 2;
    uint32_t index = (uint32_t)unwinder->functions.items[middle].item;
    struct elf_symbol symbol = elf_symbol_at(symbols, index);
    uint64_t start = align_down(symbol.value, 2);
    if (start > wanted) {
      high = middle;
      continue;
    }
    low = middle + 1;
    if (wanted - start < *distance &&
        (!place.section || place.section == elf_symbol_section(symbols, index, &symbol))) {
      nearest = index;
      *distance = wanted - start;
    }
  }
  return nearest;
}

/* Writes "0xADDRESS <function+0xOFFSET>". Returns the name, which may be null. With USES_OWN_NAME,
   the symbol of a relocation is preferred to the nearest function. */
static const char *write_code_place(const struct unwinder *unwinder, struct place place,
                                    bool uses_own_name) {
  struct writer *out = unwinder->out;
  write_format(out, "0x%" PRIx64, place.offset);
  const char *name = uses_own_name ? place.name : NULL;
  uint64_t distance = 0;
  uint32_t function = name ? 0 : find_function(unwinder, place, &distance);
  if (function) {
    struct elf_symbol symbol = elf_symbol_at(&unwinder->symbols.table, function);
    name = elf_symbol_name(&unwinder->symbols.table, &symbol);
  }
  if (!name)
    return NULL;
  write_text(out, " <");
  write_visible_name(out, name);
  if (distance)
    write_format(out, "+0x%" PRIx64, distance);
  write_char(out, '>');
  return name;
}

enum operation {
  TEXT,
  MOVE_UP, /* The stack pointer, by a count of words in the low six bits. */
  MOVE_DOWN,
  MOVE_FAR,  /* By a ULEB128 that follows. */
  POP_MASK,  /* The registers from r4 on that the low 12 bits name. */
  POP_LOW,   /* Up to four registers that the second byte names. */
  POP_RUN,   /* r4 and up to seven more, and perhaps r14. */
  POP_RANGE, /* A first register and a count, in the second byte. */
  POP_COUNT, /* A count in the low three bits. */
  SET_FROM_REGISTER,
};

/* The first row whose bits match counts. Any other byte is not supported. */
static const struct instruction {
  uint8_t mask, bits, size;
  enum operation operation;
  const char *text; /* For a pop, how its registers' names start. */
  uint8_t first;    /* The number of the register that it counts from. */
} instructions[] = {
    {0xc0, 0x00, 1, MOVE_UP, "", 0},
    {0xc0, 0x40, 1, MOVE_DOWN, "", 0},
    {0xf0, 0x80, 2, POP_MASK, "r", 4},
    {0xfd, 0x9d, 1, TEXT, "     [Reserved]", 0},
    {0xf0, 0x90, 1, SET_FROM_REGISTER, "", 0},
    {0xf0, 0xa0, 1, POP_RUN, "r", 4},
    {0xff, 0xb0, 1, TEXT, "     finish", 0},
    {0xff, 0xb1, 2, POP_LOW, "r", 0},
    {0xff, 0xb2, 2, MOVE_FAR, "", 0},
    {0xff, 0xb3, 2, POP_RANGE, "D", 0},
    {0xff, 0xb4, 1, TEXT, "     pop {ra_auth_code}", 0},
    {0xff, 0xb5, 1, TEXT, "     vsp as modifier for PAC validation", 0},
    {0xf8, 0xb8, 1, POP_COUNT, "D", 8},
    {0xff, 0xc6, 2, POP_RANGE, "wR", 0},
    {0xff, 0xc7, 2, POP_LOW, "wCGR", 0},
    {0xf8, 0xc0, 1, POP_COUNT, "wR", 10},
    {0xff, 0xc8, 2, POP_RANGE, "D", 16},
    {0xff, 0xc9, 2, POP_RANGE, "D", 0},
    {0xf8, 0xd0, 1, POP_COUNT, "D", 8},
    {0x00, 0x00, 1, TEXT, "     [unsupported opcode]", 0},
};

static void write_pop_mask(struct writer *out, const struct instruction *row, unsigned mask) {
  write_text(out, "pop {");
  for (unsigned number = row->first; mask; number++, mask >>= 1)
    if (mask & 1)
      write_format(out, "%s%u%s", row->text, number, mask > 1 ? ", " : "}");
}

static void write_pop_range(struct writer *out, const struct instruction *row, unsigned skipped,
                            unsigned more) {
  write_format(out, "pop {%s%u", row->text, row->first + skipped);
  if (more)
    write_format(out, "-%s%u", row->text, row->first + skipped + more);
  write_char(out, '}');
}

static void write_pop(struct writer *out, const struct instruction *row, unsigned first,
                      unsigned second) {
  enum { R14_FROM_R4 = 1 << 10 };
  /* GNU readelf pads the column of bytes for every short instruction but a pop of D registers. */
  if (row->size == 1 && row->text[0] != 'D')
    write_text(out, "     ");
  if (row->operation == POP_MASK && (first & 0xf || second))
    write_pop_mask(out, row, (first & 0xf) << 8 | second);
  else if (row->operation == POP_LOW && second && second <= 0xf)
    write_pop_mask(out, row, second);
  else if (row->operation == POP_RUN)
    write_pop_mask(out, row, (unsigned)low_bits((first & 7) + 1) | (first & 8 ? R14_FROM_R4 : 0));
  else if (row->operation == POP_RANGE)
    write_pop_range(out, row, second >> 4, second & 0xf);
  else if (row->operation == POP_COUNT)
    write_pop_range(out, row, 0, first & 7);
  else
    write_text(out, row->operation == POP_MASK ? "Refuse to unwind" : "[Spare]");
}

/* Returns whether it is a whole instruction that the ABI has. */
static bool write_instruction(struct writer *out, struct cursor *program) {
  enum { FAR_MOVE_BASE = 0x204 };
  const uint8_t *start = program->pos;
  unsigned first = cursor_u8(program);
  const struct instruction *row = instructions;
  while ((first & row->mask) != row->bits)
    row++;
  uint64_t second = row->operation == MOVE_FAR ? cursor_uleb(program)
                    : row->size == 2           ? cursor_u8(program)
                                               : 0;
  write_format(out, "  0x%02x ", first);
  for (const uint8_t *at = start + 1; !program->failed && at < program->pos; at++)
    write_format(out, "0x%02x ", *at);
  if (program->failed)
    write_text(out, "[Truncated opcode]");
  else if (row->operation == TEXT)
    write_text(out, row->text);
  else if (row->operation == MOVE_UP || row->operation == MOVE_DOWN)
    write_format(out, "     vsp = vsp %c %u", row->operation == MOVE_UP ? '+' : '-',
                 (first & 0x3f) * WORD_SIZE + WORD_SIZE);
  else if (row->operation == MOVE_FAR)
    write_format(out, "vsp = vsp + %" PRIu64, second * WORD_SIZE + FAR_MOVE_BASE);
  else if (row->operation == SET_FROM_REGISTER)
    write_format(out, "     vsp = r%u", first & 0xf);
  else
    write_pop(out, row, first, (unsigned)second);
  write_char(out, '\n');
  return row->mask && !program->failed;
}

/* The instructions are the low COUNT bytes of WORD, and then MORE words from OFFSET on, each from
   its highest byte down. TABLE may be null if there are no more. */
static void write_program(const struct unwinder *unwinder, const struct table *table,
                          uint64_t offset, uint32_t word, unsigned count, unsigned more) {
  uint8_t bytes[LONGEST_PROGRAM];
  store_uint(bytes, word, count, true);
  for (; more && table && read_word(unwinder, table, offset, &word); more--, offset += WORD_SIZE) {
    store_uint(bytes + count, word, WORD_SIZE, true);
    count += WORD_SIZE;
  }
  struct cursor program = cursor_over((struct span){bytes, count}, false);
  bool is_sound = more == 0;
  while (!cursor_at_end(&program) && !program.failed)
    is_sound &= write_instruction(unwinder->out, &program);
  if (!is_sound)
    complain(unwinder->view, "an unwind instruction is unknown or cut short");
}

static void write_compact(const struct unwinder *unwinder, const struct table *table,
                          uint64_t offset, uint32_t word) {
  unsigned model = word >> 24 & 0x7f;
  write_format(unwinder->out, "  Compact model index: %u\n", model);
  if (model > 2)
    write_text(unwinder->out, "  [reserved]\n");
  else
    write_program(unwinder, table, offset + WORD_SIZE, word, model ? 2 : 3,
                  model ? word >> 16 & 0xff : 0);
}

/* What follows the address of a personality routine is known only for GCC's. */
static bool is_gcc_personality(const char *name) {
  static const char *const names[] = {"__gcc_personality_v0", "__gxx_personality_v0",
                                      "__gcj_personality_v0", "__gnu_objc_personality_v0"};
  for (size_t i = 0; name && i < COUNT_OF(names); i++)
    if (starts_with(name, names[i]))
      return true;
  return false;
}

static void write_table_entry(const struct unwinder *unwinder, struct place place) {
  const struct view *view = unwinder->view;
  const struct sort_key *holder =
      place.section ? NULL : last_up_to(&unwinder->sections, place.offset);
  uint32_t section = holder ? (uint32_t)holder->item : place.section;
  uint64_t offset = place.offset - (holder ? holder->key : 0);
  const struct table *table =
      section && section < view->elf.section_count ? open_table(unwinder, section) : NULL;
  uint32_t word;
  if (!table || !read_word(unwinder, table, offset, &word)) {
    complain(view, "no section holds the unwind table at %#" PRIx64, place.offset);
  } else if (word & COMPACT_BIT) {
    write_compact(unwinder, table, offset, word);
  } else {
    write_text(unwinder->out, "  Personality routine: ");
    const char *name =
        write_code_place(unwinder, follow_prel31(unwinder, table, offset, word), true);
    write_char(unwinder->out, '\n');
    if (is_gcc_personality(name) && read_word(unwinder, table, offset + WORD_SIZE, &word))
      write_program(unwinder, table, offset + ENTRY_SIZE, word, 3, word >> 24);
  }
}

/* WORD is the second word of the index entry at OFFSET. */
static void write_entry_data(const struct unwinder *unwinder, const struct table *index,
                             uint64_t offset, uint32_t word) {
  struct writer *out = unwinder->out;
  if (word == EXIDX_CANTUNWIND) {
    write_text(out, "0x1 [cantunwind]\n");
  } else if (word & COMPACT_BIT) {
    write_format(out, "0x%" PRIx32 "\n", word);
    write_compact(unwinder, NULL, 0, word);
  } else {
    struct place place = follow_prel31(unwinder, index, offset + WORD_SIZE, word);
    write_format(out, "@0x%" PRIx64 "\n", place.offset);
    write_table_entry(unwinder, place);
  }
}

static void show_index_entry(const struct unwinder *unwinder, const struct table *index,
                             uint64_t offset) {
  struct json *json = unwinder->view->json;
  uint32_t start = 0, word = 0;
  read_word(unwinder, index, offset, &start);
  read_word(unwinder, index, offset + WORD_SIZE, &word);
  struct place place = follow_prel31(unwinder, index, offset, start);
  write_char(unwinder->out, '\n');
  const char *function = write_code_place(unwinder, place, false);
  write_text(unwinder->out, ": ");
  if (!json) {
    write_entry_data(unwinder, index, offset, word);
    return;
  }
  writer_clear(unwinder->out);
  write_entry_data(unwinder, index, offset, word);
  json_begin_object(json, NULL);
  json_hex(json, "address", place.offset);
  json_text(json, "function", function);
  json_boolean(json, "can_unwind", word != EXIDX_CANTUNWIND);
  json_string(json, "text", writer_text(unwinder->out));
  json_end_object(json);
}

static void start_index(const struct view *view, const struct elf_section *header) {
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "section", section_name(view, header));
    json_number(view->json, "offset", header->offset);
    return;
  }
  write_text(view->out, "\nUnwind section ");
  write_quoted_section_name(view, header);
  write_text(view->out, " at offset ");
  write_prefixed_hex(view->out, header->offset);
  write_text(view->out, " contains ");
  write_entry_count(view->out, header->size / ENTRY_SIZE);
  write_text(view->out, ":\n");
}

static void show_index(const struct unwinder *unwinder, uint32_t section) {
  const struct view *view = unwinder->view;
  struct elf_section header = elf_section_at(&view->elf, section);
  start_index(view, &header);
  const struct table *index = open_table(unwinder, section);
  begin_list(view, "entries");
  for (uint64_t offset = 0; offset + ENTRY_SIZE <= index->bytes.size; offset += ENTRY_SIZE)
    show_index_entry(unwinder, index, offset);
  end_list(view);
  end_item(view);
  write_char(unwinder->out, '\n');
}

static void show_indexes(const struct view *view) {
  const struct elf_file *elf = &view->elf;
  struct writer entry_text = {0};
  struct unwinder unwinder = {
      .view = view,
      .out = view->json ? &entry_text : view->out,
      .tables = ARENA_ARRAY(view->arena, struct table *, elf->section_count),
  };
  uint32_t symbols = elf_find_section_of_type(elf, SHT_SYMTAB);
  if (symbols)
    unwinder.symbols = symbols_in_section(view, symbols);
  index_file(&unwinder);
  for (uint32_t i = 1; i < elf->section_count; i++)
    if (elf_section_type_at(elf, i) == SHT_ARM_EXIDX)
      show_index(&unwinder, i);
  VECTOR_RELEASE(&unwinder.functions);
  VECTOR_RELEASE(&unwinder.sections);
  writer_release(&entry_text);
}

void show_arm_unwind(const struct view *view) {
  begin_list(view, "unwind_tables");
  if (elf_find_section_of_type(&view->elf, SHT_ARM_EXIDX))
    show_indexes(view);
  else
    write_absence(view, "There are no unwind sections");
  end_list(view);
}

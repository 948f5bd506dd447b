/* A linker builds the import tables without knowing it: it sorts the members' .idata$N sections by
   name, and then by the member's name. So the head's empty sections mark where this library's
   tables start, each stub adds an entry, and the tail ends them. A stub refers to the head, and
   the head to the tail, so that all three come out of the archive. */
#include "bfdlite/coff/import_library.h"

#include "bfdlite/archive/definitions.h"
#include "bfdlite/image/write.h"
#include "support/bits.h"
#include "support/format.h"

enum { ENTRY_SIZE = 8, HINT_SIZE = 2, MOST_RELOCATIONS = 4 };

#define ORDINAL_FLAG (UINT64_C(1) << 63)

struct builder {
  const struct import_library *library;
  const char *tag; /* Sets this library's symbols and members apart from those of any other. */
  const char *head_symbol, *name_symbol;
  const char *delayed_lookups, *delayed_addresses; /* The sections for a stub's two entries. */
  struct image member;                             /* The one that is being made. */
  struct piece_list member_pieces;
  struct archive_entry *entries;
  size_t count;
  struct arena *arena;
  struct arena scratch; /* For one member. */
  struct error *error;
};

static const char *join(struct arena *arena, const char *first, const char *second) {
  char *text = arena_allocate(arena, strlen(first) + strlen(second) + 1);
  format_text(format_text(text, first), second);
  return text;
}

/* Null data stands for zeros. */
static uint32_t add_section(struct builder *builder, const char *name, uint64_t flags,
                            uint64_t alignment, const void *data, size_t size) {
  struct image_section section = {
      name, SHT_PROGBITS, SHF_ALLOC | flags, .alignment = alignment, .size = size, .data = data};
  return image_add_section(&builder->member, &section);
}

static uint32_t add_entries(struct builder *builder, const char *name, const void *data,
                            size_t count) {
  return add_section(builder, name, SHF_WRITE, ENTRY_SIZE, data, count * ENTRY_SIZE);
}

/* Section 0 makes it a reference. */
static uint32_t add_global(struct builder *builder, const char *name, uint32_t section) {
  struct image_symbol symbol = {name, .section = section, .binding = STB_GLOBAL};
  return image_add_symbol(&builder->member, &symbol);
}

static void relocate(struct builder *builder, uint32_t index, uint64_t offset, uint32_t type,
                     uint32_t symbol) {
  struct image_section *section = &builder->member.sections.items[index];
  if (!section->relocations)
    section->relocations = ARENA_ARRAY(&builder->scratch, struct elf_relocation, MOST_RELOCATIONS);
  ((struct elf_relocation *)section->relocations)[section->relocation_count++] =
      (struct elf_relocation){.offset = offset, .type = type, .symbol = symbol};
}

static void point_to_section(struct builder *builder, uint32_t index, uint64_t offset,
                             uint32_t target) {
  relocate(builder, index, offset, COFF_AMD64_ADDR32NB,
           image_section_symbol(&builder->member, target));
}

/* Joins the member's bytes into one piece, and leaves the image empty for the next. */
static bool finish_member(struct builder *builder, const char *suffix) {
  struct piece_list *pieces = &builder->member_pieces;
  pieces->count = pieces->size = 0;
  if (!image_write(&builder->member, &builder->scratch, pieces, builder->error))
    return false;
  struct span *whole = ARENA_NEW(builder->arena, struct span);
  *whole = pieces_join(pieces, builder->arena);
  builder->entries[builder->count++] = (struct archive_entry){
      string_of(join(builder->arena, builder->tag, suffix)),
      ARCHIVE_FIXED_ATTRIBUTES,
      whole->size,
      whole,
      .piece_count = 1,
      .definitions = archive_image_definitions(&builder->member, builder->arena)};
  builder->member.sections.count = builder->member.symbols.count = 1;
  arena_reset(&builder->scratch);
  return true;
}

/* Tools that identify a library look for the DLL's name in this section. */
static uint32_t add_library_name(struct builder *builder) {
  const char *name = builder->library->library;
  size_t size = align_up(strlen(name) + 1, 4);
  char *padded = arena_allocate(&builder->scratch, size);
  format_text(padded, name);
  return add_section(builder, ".idata$7", SHF_WRITE, 4, padded, size);
}

static bool add_head_and_tail(struct builder *builder) {
  enum { LOOKUPS = 0, NAME = 12, ADDRESSES = 16, DESCRIPTOR_SIZE = 20 };
  add_entries(builder, ".idata$4", NULL, 1);
  add_entries(builder, ".idata$5", NULL, 1);
  add_global(builder, builder->name_symbol, add_library_name(builder));
  if (!finish_member(builder, "_t.o"))
    return false;

  uint32_t descriptor = add_section(builder, ".idata$2", SHF_WRITE, 4, NULL, DESCRIPTOR_SIZE);
  add_global(builder, builder->head_symbol, descriptor);
  point_to_section(builder, descriptor, LOOKUPS, add_entries(builder, ".idata$4", NULL, 0));
  relocate(builder, descriptor, NAME, COFF_AMD64_ADDR32NB,
           add_global(builder, builder->name_symbol, 0));
  point_to_section(builder, descriptor, ADDRESSES, add_entries(builder, ".idata$5", NULL, 0));
  return finish_member(builder, "_h.o");
}

/* An entry that holds the export's ordinal, or that points to its hint and name in section NAME. */
static uint32_t add_lookup(struct builder *builder, const char *table,
                           const struct def_export *export, uint32_t name) {
  uint8_t *entry = arena_allocate(&builder->scratch, ENTRY_SIZE);
  store_le64(entry, name ? 0 : ORDINAL_FLAG | export->ordinal);
  uint32_t section = add_entries(builder, table, entry, 1);
  if (name)
    point_to_section(builder, section, 0, name);
  return section;
}

/* Returns 0 for an export that has no name. */
static uint32_t add_hint_and_name(struct builder *builder, const char *section, uint64_t flags,
                                  const struct def_export *export) {
  if (export->is_nameless)
    return 0;
  size_t size = align_up(HINT_SIZE + strlen(def_table_name(export)) + 1, HINT_SIZE);
  uint8_t *bytes = arena_allocate(&builder->scratch, size);
  store_le16(bytes, export->hint);
  format_text((char *)bytes + HINT_SIZE, def_table_name(export));
  return add_section(builder, section, flags, HINT_SIZE, bytes, size);
}

/* Defines NAME in section PLAIN, if there is one, and "__imp_NAME" in SLOT. Returns the latter. */
static uint32_t define_import(struct builder *builder, const char *name, uint32_t plain,
                              uint32_t slot) {
  if (plain)
    add_global(builder, name, plain);
  return add_global(builder, join(&builder->scratch, "__imp_", name), slot);
}

static uint32_t define_import_and_alias(struct builder *builder, const char *name, uint32_t plain,
                                        uint32_t slot) {
  uint32_t symbol = define_import(builder, name, plain, slot);
  if (builder->library->alias_prefix)
    define_import(builder, join(&builder->scratch, builder->library->alias_prefix, name), plain,
                  slot);
  return symbol;
}

static void add_stub(struct builder *builder, const struct def_export *export) {
  static const uint8_t jump[] = {0xff, 0x25, 0, 0, 0, 0, 0x90, 0x90}; /* jmp *slot(%rip) */
  bool is_code = !export->is_data && !export->is_constant;
  uint32_t code = is_code ? add_section(builder, ".text", SHF_EXECINSTR, 4, jump, sizeof jump) : 0;
  uint32_t to_head = add_section(builder, ".idata$7", SHF_WRITE, 4, NULL, 4);
  uint32_t name = add_hint_and_name(builder, ".idata$6", SHF_WRITE, export);
  uint32_t slot = add_lookup(builder, ".idata$5", export, name);
  add_lookup(builder, ".idata$4", export, name);
  uint32_t slot_symbol =
      define_import_and_alias(builder, export->name, export->is_constant ? slot : code, slot);
  if (code)
    relocate(builder, code, 2, COFF_AMD64_REL32, slot_symbol);
  if (export->is_data && name && builder->library->names_data)
    add_global(builder, join(&builder->scratch, "__nm_", export->name), name);
  relocate(builder, to_head, 0, COFF_AMD64_ADDR32NB, add_global(builder, builder->head_symbol, 0));
}

/* The program itself fills a delayed table, so it lies in .data, which every linker keeps writable
   and sorts by what follows the dollar sign. PART is 'a' for the start, 'b' or 'c' for the end. */
static const char *delayed_section(const struct builder *builder, const char *table, char part) {
  return arena_printf(builder->arena, ".data$delay.%s.%s.%c", builder->tag, table, part);
}

/* Called with the slot's address in %rax. It keeps every argument across the call that fills it. */
static const char resolver[] =
    "\x48\x89\x4c\x24\x08\x48\x89\x54\x24\x10" /* Save %rcx and %rdx in their home slots, */
    "\x4c\x89\x44\x24\x18\x4c\x89\x4c\x24\x20" /* and %r8 and %r9. */
    "\x48\x83\xec\x68"                         /* sub $0x68, %rsp */
    "\x0f\x29\x44\x24\x20\x0f\x29\x4c\x24\x30" /* Save %xmm0 and %xmm1, */
    "\x0f\x29\x54\x24\x40\x0f\x29\x5c\x24\x50" /* and %xmm2 and %xmm3. */
    "\x48\x89\xc2"                             /* mov %rax, %rdx */
    "\x48\x8d\x0d\0\0\0\0"                     /* lea descriptor(%rip), %rcx */
    "\xe8\0\0\0\0"                             /* call __delayLoadHelper2 */
    "\x0f\x28\x44\x24\x20\x0f\x28\x4c\x24\x30" /* Restore all eight. */
    "\x0f\x28\x54\x24\x40\x0f\x28\x5c\x24\x50\x48\x8b\x4c\x24\x70\x48\x8b\x54\x24\x78"
    "\x4c\x8b\x84\x24\x80\0\0\0\x4c\x8b\x8c\x24\x88\0\0\0"
    "\x48\x83\xc4\x68"  /* add $0x68, %rsp */
    "\x48\xff\xe0"      /* jmp *%rax */
    "\0\0\0\0\0\0\0\0"; /* References that keep the tables' ends from being collected as garbage. */

enum { RESOLVER_DESCRIPTOR = 50, RESOLVER_HELPER = 55, RESOLVER_END = sizeof resolver - 1 - 8 };

/* With this, an exception for a missing DLL can pass through the resolver. */
static void add_resolver_unwinding(struct builder *builder, uint32_t code) {
  static const uint8_t codes[] = {1, 24, 1, 0, 24, 0xc2, 0, 0}; /* 0x68 bytes, at offset 24. */
  static const uint8_t function[12] = {[4] = RESOLVER_END};
  uint32_t index = add_section(builder, ".pdata", 0, 4, function, sizeof function);
  point_to_section(builder, index, 0, code);
  point_to_section(builder, index, 4, code);
  point_to_section(builder, index, 8, add_section(builder, ".xdata", 0, 4, codes, sizeof codes));
}

static uint32_t add_table_mark(struct builder *builder, const char *table, bool is_end) {
  return add_entries(builder, delayed_section(builder, table, is_end ? 'c' : 'a'), NULL, is_end);
}

static bool add_delayed_head(struct builder *builder) {
  enum { NAME = 4, HANDLE = 8, ADDRESSES = 12, LOOKUPS = 16 };
  static const uint8_t fields[32] = {1}; /* Its addresses count from the image's base. */
  uint32_t code = add_section(builder, ".text", SHF_EXECINSTR, 16, resolver, sizeof resolver - 1);
  uint32_t descriptor = add_section(builder, ".didat$2", 0, 4, fields, sizeof fields);
  point_to_section(builder, descriptor, NAME, add_library_name(builder));
  point_to_section(builder, descriptor, HANDLE, add_entries(builder, ".data", NULL, 1));
  point_to_section(builder, descriptor, ADDRESSES, add_table_mark(builder, "addresses", false));
  point_to_section(builder, descriptor, LOOKUPS, add_table_mark(builder, "lookups", false));

  const char *name = join(&builder->scratch, "__DELAY_IMPORT_DESCRIPTOR_", builder->tag);
  add_global(builder, builder->head_symbol, code);
  relocate(builder, code, RESOLVER_DESCRIPTOR, COFF_AMD64_REL32,
           add_global(builder, name, descriptor));
  relocate(builder, code, RESOLVER_HELPER, COFF_AMD64_REL32,
           add_global(builder, "__delayLoadHelper2", 0));
  point_to_section(builder, code, RESOLVER_END, add_table_mark(builder, "addresses", true));
  point_to_section(builder, code, RESOLVER_END + 4, add_table_mark(builder, "lookups", true));
  add_resolver_unwinding(builder, code);
  return finish_member(builder, "_h.o");
}

static void add_delayed_stub(struct builder *builder, const struct def_export *export) {
  static const char stub[] = "\xff\x25\0\0\0\0" /* jmp *slot(%rip), which at first leads on to */
                             "\x48\x8d\x05\0\0\0\0" /* lea slot(%rip), %rax */
                             "\xe9\0\0\0\0"         /* jmp resolver */
                             "\0\0\0\0";            /* A reference that keeps the tables in step. */
  static const uint8_t first_address[ENTRY_SIZE] = {6};
  uint32_t code = add_section(builder, ".text", SHF_EXECINSTR, 4, stub, sizeof stub - 1);
  uint32_t slot = add_entries(builder, builder->delayed_addresses, first_address, 1);
  uint32_t name = add_hint_and_name(builder, ".rdata", 0, export);
  uint32_t slot_symbol = define_import_and_alias(builder, export->name, code, slot);
  relocate(builder, slot, 0, COFF_AMD64_ADDR64, image_section_symbol(&builder->member, code));
  relocate(builder, code, 2, COFF_AMD64_REL32, slot_symbol);
  relocate(builder, code, 9, COFF_AMD64_REL32, slot_symbol);
  relocate(builder, code, 14, COFF_AMD64_REL32, add_global(builder, builder->head_symbol, 0));
  point_to_section(builder, code, 18, add_lookup(builder, builder->delayed_lookups, export, name));
}

/* Nothing could load a DLL when its data is first read, so a delayed library leaves data out. */
static bool add_members(struct builder *builder) {
  const struct import_library *library = builder->library;
  if (!(library->is_delayed ? add_delayed_head : add_head_and_tail)(builder))
    return false;
  for (size_t i = 0; i < library->exports->count; i++) {
    const struct def_export *export = &library->exports->items[i];
    if (export->is_private || (library->is_delayed && (export->is_data || export->is_constant)))
      continue;
    (library->is_delayed ? add_delayed_stub : add_stub)(builder, export);
    char suffix[] = "_s00000.o";
    for (size_t digit = strlen("_s0000"), rest = i; rest; digit--, rest /= 10)
      suffix[digit] = (char)('0' + rest % 10);
    if (!finish_member(builder, suffix))
      return false;
  }
  return true;
}

/* One DLL may have several libraries, and libraries in different folders may have one name. */
static void choose_names(struct builder *builder) {
  const struct import_library *library = builder->library;
  char *tag =
      arena_printf(builder->arena, "%s_%s", path_base_name(library->path), library->library);
  for (char *character = tag; *character; character++)
    if (digit_value(*character) >= 36)
      *character = '_';
  builder->tag = tag;
  builder->head_symbol = join(builder->arena, library->is_delayed ? "__tailMerge_" : "_head_", tag);
  builder->name_symbol = join(builder->arena, tag, "_iname");
  builder->delayed_lookups = delayed_section(builder, "lookups", 'b');
  builder->delayed_addresses = delayed_section(builder, "addresses", 'b');
}

bool import_library_write(const struct import_library *library, struct arena *arena,
                          struct piece_list *pieces, struct error *error) {
  struct builder builder = {library, .arena = arena, .error = error};
  builder.entries = ARENA_ARRAY(arena, struct archive_entry, library->exports->count + 2);
  choose_names(&builder);
  image_init_object(&builder.member, &pe_x86_64_target);
  bool is_made = add_members(&builder);
  image_release(&builder.member);
  VECTOR_RELEASE(&builder.member_pieces);
  arena_release(&builder.scratch);
  struct archive_description archive = {builder.entries, builder.count, .has_index = true};
  return is_made && archive_write(&archive, arena, pieces, error);
}

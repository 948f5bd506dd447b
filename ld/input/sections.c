/* Reading the rest of each object, once it is known which groups and definitions win. */
#include "ld/sections/sections.h"
#include "bfdlite/elf/compression.h"
#include "ld/elf/sframe.h"
#include "ld/input/inputs.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "support/memory.h"
#include "support/sort.h"

#define WARNING_PREFIX ".gnu.warning"

enum { LARGEST_ALIGNMENT_LOG = 32 };

static bool is_relocation_table(const struct elf_section *header) {
  return elf_type_holds_relocations(header->type) && header->info;
}

static bool is_in_lost_group(const struct input *input, uint32_t index) {
  return input->group_of_section && group_has_lost(input, input->group_of_section[index]);
}

/* Whether the section could be part of the output, as far as its header tells. */
static bool is_content(const struct link *link, const struct input *input, uint32_t index,
                       const struct elf_section *header) {
  switch (header->type) {
  case SHT_NULL:
  case SHT_SYMTAB:
  case SHT_SYMTAB_SHNDX:
  case SHT_LLVM_ADDRESS_SIGNIFICANCE:
  case SHT_GNU_OBJECT_ONLY:
    return false;
  case SHT_GROUP:
    return keeps_groups(link) && !is_in_lost_group(input, index);
  case SHT_STRTAB:
    return index != input->elf.section_names_index &&
           input->elf.bytes.data + header->offset != input->table.names.data;
  default:
    return !is_relocation_table(header) && !is_in_lost_group(input, index) &&
           (!(header->flags & SHF_EXCLUDE) || is_relocatable(link));
  }
}

bool is_debug_name(const char *name) {
  return starts_with(name, ".debug") || starts_with(name, ".zdebug") ||
         starts_with(name, ".stab") || starts_with(name, ".gnu.debuglto_");
}

/* Takes note of a section that speaks to the linker. Returns whether it goes no further. */
static bool consume(struct link *link, struct input *input, const struct elf_section *header,
                    const char *name) {
  if (header->flags & SHF_ALLOC && header->type != SHT_NOTE)
    return false;
  if (same_text(name, ".note.GNU-stack")) {
    input->has_stack_note = true;
    input->wants_executable_stack |= (header->flags & SHF_EXECINSTR) != 0;
    return true;
  }
  if (same_text(name, ".note.gnu.property")) {
    elf_section_bytes(&input->elf, header, &input->properties, NULL);
    return true;
  }
  if (starts_with(name, WARNING_PREFIX) && !is_relocatable(link)) {
    input->has_warnings = true;
    /* A library passes the warnings about its symbols on to those who link with it. */
    return !is_shared(link) || same_text(name, WARNING_PREFIX);
  }
  if (input->drops_ir && (starts_with(name, ".gnu.lto_") || starts_with(name, ".gnu.debuglto_")))
    return true;
  if (same_text(name, ".note.gnu.build-id"))
    return link->settings->build_id != BUILD_ID_NONE;
  return link->settings->strip != STRIP_NOTHING && is_debug_name(name);
}

static void unpack(struct link *link, struct input_section *section, struct elf_section header) {
  struct elf_packed_section packed;
  struct error error;
  if (!elf_inspect_section(&section->file->elf, &header, &packed, &error))
    bad_input(link, section->file, "%s: %s", section->name, error.message);
  if (packed.compression == ELF_COMPRESSION_NONE)
    return;
  uint8_t *bytes = arena_allocate(link_arena(link), packed.size);
  if (!elf_unpack_section(&packed, bytes, &error))
    bad_input(link, section->file, "%s: %s", section->name, error.message);
  set_contents(section, (struct span){bytes, packed.size});
  section->flags &= ~(uint64_t)SHF_COMPRESSED;
  section->alignment_log = 0;
  raise_alignment(section, packed.alignment);
  if (packed.compression == ELF_COMPRESSION_ZDEBUG)
    section->name = arena_printf(link_arena(link), ".%s", section->name + strlen(".z"));
}

static void join_group(struct input *input, struct input_section *section) {
  struct group *group = &input->groups[input->group_of_section[section->index] - 1];
  if (!group->first_member)
    group->first_member = section->next_in_group = section->index;
  struct input_section *first = input->sections[group->first_member];
  section->next_in_group = first->next_in_group;
  first->next_in_group = section->index;
}

/* A section of an unknown type that refers to the symbol table and to another section holds
   relocations in some new form. To copy it as data would leave that section unrelocated. */
static bool holds_unknown_relocations(const struct input *input, const struct elf_section *header) {
  return header->type > SHT_SYMTAB_SHNDX && header->info && header->link &&
         header->link < input->elf.section_count &&
         elf_section_type_at(&input->elf, header->link) == SHT_SYMTAB;
}

static void make_section(struct link *link, struct input *input, uint32_t index,
                         const struct elf_section *header) {
  const char *name = elf_section_name(&input->elf, header);
  bool has_bytes = header->type != SHT_NOBITS;
  if (!name || (has_bytes && !span_holds(input->elf.bytes, header->offset, header->size)))
    bad_input(link, input, "section %u lies outside the file, which may be truncated", index);
  if (holds_unknown_relocations(input, header))
    bad_input(link, input, "unknown type [%#x] of relocation section `%s'", header->type, name);
  if (consume(link, input, header, name))
    return;
  struct input_section *section = ARENA_NEW(link_arena(link), struct input_section);
  input->sections[index] = section;
  section->file = input;
  section->name = name;
  section->index = index;
  section->type = header->type == link->target->frames_type ? SHT_PROGBITS : header->type;
  section->flags = header->flags;
  section->entry_size = (uint32_t)header->entry_size;
  section->data = has_bytes ? input->elf.bytes.data + header->offset : NULL;
  section->size = section->input_size = header->size;
  raise_alignment(section, header->alignment);
  if (header->flags & SHF_LINK_ORDER && header->link < input->section_count)
    section->linked_to = header->link;
  set_live(section, true);
  if (input->group_of_section && input->group_of_section[index])
    join_group(input, section);
  if (header->flags & SHF_COMPRESSED || (!(header->flags & SHF_ALLOC) && name[0] && name[1] == 'z'))
    unpack(link, section, *header);
  if (section->alignment_log > LARGEST_ALIGNMENT_LOG)
    bad_input(link, input, "%s: the alignment is above the limit of 4 GiB", name);
}

static bool has_sorted_relocations(const struct input_section *section) {
  for (uint32_t i = 1; i < section->relocation_count; i++)
    if (relocation_of(section, i).offset < relocation_of(section, i - 1).offset)
      return false;
  return true;
}

static void sort_relocations(struct link *link, struct input_section *section) {
  size_t count = section->relocation_count;
  struct sort_key *keys = allocate_zeroed(count, sizeof *keys);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){relocation_of(section, i).offset, i};
  sort_keys(keys, count);
  size_t size = elf_relocation_entry_size(link->encoding, section->has_addends);
  uint8_t *sorted = arena_allocate(link_arena(link), count * size);
  for (size_t i = 0; i < count; i++)
    memcpy(sorted + i * size, section->relocations + keys[i].item * size, size);
  section->relocations = sorted;
  free(keys);
}

static void attach_relocations(struct link *link, struct input *input,
                               const struct elf_section *header) {
  if (header->info >= input->section_count)
    bad_input(link, input, "a relocation section applies to a section that does not exist");
  struct input_section *section = input->sections[header->info];
  if (!section || !header->size)
    return;
  struct elf_relocation_table table;
  if (!elf_read_relocations(&input->elf, header, link_arena(link), &table, NULL) ||
      !section->data || section->type == SHT_GROUP)
    bad_input(link, input, "the relocations of %s are damaged or truncated", section->name);
  /* clang gives compact relocations their own addends on every machine. */
  bool has_usual_form = table.has_addends == link->machine->uses_addends ||
                        (table.has_addends && header->type == SHT_CREL);
  if (!has_usual_form || section->relocations)
    bad_input(link, input, "%s has %s", section->name,
              section->relocations ? "more than one relocation section"
                                   : "relocations in a form that this machine does not use");
  section->has_addends = table.has_addends;
  section->relocations = table.entries;
  section->relocation_count = (uint32_t)table.count;
  if (link->target->relaxes_code && section->flags & SHF_ALLOC && !has_sorted_relocations(section))
    sort_relocations(link, section);
}

void attach_dependent(struct input *input, struct input_section *section) {
  struct input_section *described = input->sections[section->linked_to];
  if (!described) {
    set_live(section, false);
    section->is_discarded = true;
    return;
  }
  section->next_dependent = described->first_dependent;
  described->first_dependent = section->index;
}

/* Sections that shared their bytes could make a small file into any amount of work. UNCLAIMED
   counts down the file's size. A section outside the file is reported elsewhere. */
static void claim_bytes(struct link *link, const struct input *input,
                        const struct elf_section *header, uint64_t *unclaimed) {
  if (header->type == SHT_NULL || header->type == SHT_NOBITS ||
      !span_holds(input->elf.bytes, header->offset, header->size))
    return;
  if (header->size > *unclaimed)
    bad_input(link, input, "its sections overlap in the file");
  *unclaimed -= header->size;
}

static void make_sections(struct link *link, struct input *input) {
  bool has_loose_ends = false;
  uint64_t unclaimed = input->elf.bytes.size;
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct elf_section header = section_header(input, i);
    claim_bytes(link, input, &header, &unclaimed);
    if (is_content(link, input, i, &header))
      make_section(link, input, i, &header);
    else if (is_relocation_table(&header) && header.info < i)
      attach_relocations(link, input, &header);
    else
      has_loose_ends |= is_relocation_table(&header);
    has_loose_ends |= (header.flags & SHF_LINK_ORDER) != 0;
    input->has_unloaded_members |=
        (header.flags & (SHF_GROUP | SHF_ALLOC)) == SHF_GROUP && !is_relocation_table(&header);
  }
  for (uint32_t i = 1; has_loose_ends && i < input->section_count; i++) {
    struct elf_section header = section_header(input, i);
    if (is_relocation_table(&header) && header.info >= i)
      attach_relocations(link, input, &header);
    else if (input->sections[i] && input->sections[i]->linked_to)
      attach_dependent(input, input->sections[i]);
  }
}

static void place_symbol(struct link *link, const struct input *input, struct symbol *symbol,
                         const struct elf_symbol *stored) {
  uint32_t section = elf_symbol_section(&input->table, symbol->index, stored);
  symbol->value = stored->value;
  symbol->size = stored->size;
  symbol->type = stored->type;
  if (!section || input->is_symbols_only)
    return;
  if (section >= input->section_count)
    bad_input(link, input, "symbol %u is in a section that does not exist", symbol->index);
  symbol->section = input->sections[section];
  if (!symbol->section)
    symbol->state = SYMBOL_DISCARDED;
}

/* Where code is relaxed, the assembler leaves every label in the object, and `strip -g` then leaves
   most with no use. Returns which locals a relocation uses, or null if all are to be read. */
static const bool *find_used_locals(struct link *link, const struct input *input) {
  if (!link->target->relaxes_code || keeps_relocations(link) ||
      link->settings->discard == DISCARD_NOTHING || link->settings->retained_symbols_file)
    return NULL;
  bool *is_used = ARENA_ARRAY(link_arena(link), bool, (size_t)input->first_global + 1);
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    for (uint32_t j = 0; section && j < section->relocation_count; j++)
      is_used[min_u64(relocation_of(section, j).symbol, input->first_global)] = true;
  }
  return is_used;
}

static struct symbol *read_local(struct link *link, struct input *input, uint32_t index,
                                 const struct elf_symbol *stored, const char *name) {
  struct symbol *symbol = ARENA_NEW(link_arena(link), struct symbol);
  symbol->name = name ? name : "";
  symbol->file = input;
  symbol->index = index;
  symbol->state = SYMBOL_DEFINED;
  symbol->other = stored->other;
  place_symbol(link, input, symbol, stored);
  return symbol;
}

static void read_locals(struct link *link, struct input *input) {
  static struct symbol unused_label = {.name = "", .state = SYMBOL_DISCARDED};
  const bool *is_used = find_used_locals(link, input);
  input->symbols[0] = read_local(link, input, 0, &(struct elf_symbol){0}, NULL);
  input->locals = is_used ? ARENA_ARRAY(link_arena(link), struct symbol *, input->first_global)
                          : input->symbols + 1;
  for (uint32_t i = 1; i < input->first_global; i++) {
    struct elf_symbol stored = stored_symbol(input, i);
    const char *name = elf_symbol_name(&input->table, &stored);
    if (is_used && !is_used[i] && name && is_temporary_name(name))
      input->symbols[i] = &unused_label;
    else
      input->symbols[i] = input->locals[input->local_count++] =
          read_local(link, input, i, &stored, name);
  }
}

static void place_globals(struct link *link, struct input *input) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol_key *key = &input->keys[i - input->first_global];
    if (key->rank == RANK_NONE || key->rank == RANK_COMMON || group_has_lost(input, key->group))
      continue;
    struct symbol *symbol = input->symbols[i];
    struct elf_symbol stored = stored_symbol(input, i);
    if (symbol->file == input && symbol->index == i)
      place_symbol(link, input, symbol, &stored);
  }
}

static void read_object(struct link *link, struct input *input) {
  if (input->kind != INPUT_OBJECT)
    return;
  input->section_count =
      input->is_symbols_only ? 1 : (uint32_t)max_u64(input->elf.section_count, 1);
  input->sections = ARENA_ARRAY(link_arena(link), struct input_section *, input->section_count);
  make_sections(link, input);
  if (link->format->attach_relocations)
    link->format->attach_relocations(link, input);
  read_locals(link, input);
  place_globals(link, input);
  read_frames(link, input);
  read_sframe(link, input);
}

/* ".gnu.warning.NAME" is shown where NAME is used, and ".gnu.warning" if the file is linked. */
static void read_warnings(struct link *link, const struct input *input) {
  for (uint32_t i = 1; i < input->elf.section_count; i++) {
    struct elf_section header = section_header(input, i);
    const char *name = elf_section_name(&input->elf, &header);
    struct span bytes;
    if (!name || !starts_with(name, WARNING_PREFIX) ||
        !elf_section_bytes(&input->elf, &header, &bytes, NULL))
      continue;
    char *text =
        arena_copy_string(link_arena(link), (struct string){(const char *)bytes.data, bytes.size});
    name += strlen(WARNING_PREFIX);
    struct symbol *symbol = *name ? find_symbol(link, string_of(name + 1)) : NULL;
    if (!*name) {
      link_warning(link, "%s: %s", input_name(link, input), text);
    } else if (symbol && (input->kind == INPUT_OBJECT || symbol->file == input)) {
      symbol->has_warning = true;
      name_map_insert(&link->warnings, symbol_name(symbol))->pointer = text;
    }
  }
}

void read_sections(struct link *link) {
  for_each_object(link, read_object);
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->has_warnings)
      read_warnings(link, link->objects.items[i]);
  for (size_t i = 0; i < link->libraries.count; i++)
    read_warnings(link, link->libraries.items[i]);
}

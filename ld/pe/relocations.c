/* COFF's relocations: turning them into entries with addends, finding those that the loader or
   start-up code must patch, and storing the kinds that ELF does not have. */
#include "ld/input/inputs.h"
#include "ld/pe/pe.h"
#include "ld/relocate/site.h"
#include "ld/report/reports.h"
#include "ld/symbols/symbols.h"

static void convert_relocation(struct link *link, const struct input_section *section,
                               uint64_t offset, struct coff_relocation stored, uint8_t *entry) {
  const struct coff_input *coff = section->file->coff;
  const struct relocation_type *type = target_relocation(link->machine, stored.type);
  uint32_t symbol =
      stored.symbol < coff->file.symbol_count ? coff->symbol_numbers[stored.symbol] : NO_SYMBOL;
  int64_t addend = 0;
  /* Whatever is wrong with it is reported when it is read again. */
  if (type && type->size &&
      span_holds((struct span){section->data, section->input_size}, offset, type->size))
    addend = (int64_t)((uint64_t)sign_extend(load_uint(section->data + offset, type->size, false),
                                             8U * type->size) -
                       type->bias);
  store_le64(entry + offsetof(Elf64_Rela, r_offset), offset);
  store_le64(entry + offsetof(Elf64_Rela, r_info),
             ELF64_R_INFO(stored.type == COFF_AMD64_ABSOLUTE ? 0 : symbol, stored.type));
  store_le64(entry + offsetof(Elf64_Rela, r_addend), (uint64_t)addend);
}

static void convert_relocations(struct link *link, struct input_section *section) {
  const struct coff_file *file = &section->file->coff->file;
  struct coff_section header = coff_nameless_section_at(file, section->index - 1);
  struct span table;
  if (!header.relocation_count)
    return;
  if (!coff_relocation_table(file, &header, &table, NULL) || !section->data)
    bad_input(link, section->file, "the relocations of %s are damaged or truncated", section->name);
  size_t count = table.size / COFF_RELOCATION_SIZE;
  uint8_t *entries = arena_allocate_array(link_arena(link), count, sizeof(Elf64_Rela));
  for (size_t i = 0; i < count; i++) {
    struct coff_relocation stored = coff_relocation_at(table, i);
    convert_relocation(link, section, (uint32_t)(stored.address - header.address), stored,
                       entries + i * sizeof(Elf64_Rela));
  }
  section->relocations = entries;
  section->relocation_count = (uint32_t)count;
  section->has_addends = true;
}

/* By the file's own table, since another file may define a global symbol. Zero for none. */
static uint32_t section_of_symbol(const struct input *input, uint32_t index) {
  if (index >= input->symbol_count)
    return 0;
  struct elf_symbol stored = stored_symbol(input, index);
  return elf_symbol_section(&input->table, index, &stored);
}

/* A function table lives as long as the code that it describes. If that is more than one section,
   all of it stays. */
static void tie_function_table(struct link *link, struct input *input,
                               struct input_section *table) {
  if (table->size && !table->data)
    bad_input(link, input, "the function table %s has no contents", table->name);
  uint32_t code = 0;
  for (uint32_t i = 0; i < table->relocation_count; i++) {
    struct elf_relocation relocation = relocation_of(table, i);
    if (relocation.offset % FUNCTION_ENTRY_SIZE)
      continue;
    uint32_t own = section_of_symbol(input, relocation.symbol);
    table->is_kept |= !own || own == table->index || (code && own != code);
    code = own;
  }
  if (code && !table->is_kept) {
    table->linked_to = code;
    attach_dependent(input, table);
  }
}

/* The entries of one import lie in several tables, which must stay in step. */
static void tie_import_entry(struct input_section **first, struct input_section *section) {
  if (section->next_in_group)
    return;
  if (!*first)
    *first = section;
  section->next_in_group = section == *first ? section->index : (*first)->next_in_group;
  (*first)->next_in_group = section->index;
}

void attach_coff_relocations(struct link *link, struct input *input) {
  struct input_section *first_import_entry = NULL;
  for (uint32_t i = 1; input->coff && i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (!section)
      continue;
    if (i <= input->coff->file.section_count)
      convert_relocations(link, section);
    if (is_relocatable(link))
      section->flags |= input->group_of_section[i] ? SHF_GROUP : 0;
    else if (section->name[0] && section->name[1] == 'p' && starts_with(section->name, ".pdata"))
      tie_function_table(link, input, section);
    else if (input->coff->has_import_tables && starts_with(section->name, ".idata$"))
      tie_import_entry(&first_import_entry, section);
  }
}

/* Turns the linker's own copy of the relocation into a no-op, so the field keeps its addend. */
static void cancel_relocation(const struct site *site) {
  uint8_t *entry = (uint8_t *)site->section->relocations + site->index * sizeof(Elf64_Rela);
  store_le32(entry + offsetof(Elf64_Rela, r_info), COFF_AMD64_ABSOLUTE);
}

/* GCC puts an inline function's jump tables outside its COMDAT section, and they stay behind. */
static bool is_left_behind(const struct symbol *symbol) {
  const struct input *file = symbol->file;
  return symbol->state == SYMBOL_DISCARDED && symbol->index < file->first_global &&
         group_has_lost(file, file->group_of_section[section_of_symbol(file, symbol->index)]);
}

enum { LEA_SIZE = 3, REX_W = 0x48, REX_R = 4, REGISTER_BITS = 0x38 };

/* If SITE is the operand of `lea SYMBOL(%rip), REGISTER`, gives its REX prefix, opcode and ModRM
   byte for the caller to change. The input is mapped read-only, so the first change to SECTION
   makes a COPY of its bytes. */
static uint8_t *changeable_lea(struct link *link, const struct site *site,
                               struct input_section *section, uint8_t **copy) {
  enum { LEA = 0x8d, RIP_RELATIVE = 0x05, EVEX_LEAD = 6 };
  const uint8_t *code = code_at(site, -LEA_SIZE, LEA_SIZE);
  if (site->type != COFF_AMD64_REL32 || !(section->flags & SHF_EXECINSTR) || !code ||
      (code[0] & ~REX_R) != REX_W || code[1] != LEA || (code[2] & ~REGISTER_BITS) != RIP_RELATIVE)
    return NULL;
  /* AVX-512's vpermb ends in the same three bytes. Its EVEX prefix selects the map 0F38. */
  const uint8_t *prefix = code_at(site, -EVEX_LEAD, 2);
  if (prefix && prefix[0] == 0x62 && (prefix[1] & 0x0f) == 2)
    return NULL;
  if (!*copy)
    section->data = *copy = arena_copy(link_arena(link), section->data, section->input_size);
  return *copy + site->offset - LEA_SIZE;
}

/* Turns such a lea into `mov $ADDEND, REGISTER`. */
static void load_null_address(struct link *link, const struct site *site,
                              struct input_section *section, uint8_t **copy) {
  enum { MOVE_IMMEDIATE = 0xc7, DIRECT = 0xc0 };
  uint8_t *code = changeable_lea(link, site, section, copy);
  if (!code)
    return;
  /* The register moves from ModRM.reg to ModRM.rm, and its high bit from REX.R to REX.B. */
  code[0] = REX_W | (code[0] & REX_R) >> 2;
  code[1] = MOVE_IMMEDIATE;
  code[2] = DIRECT | (code[2] & REGISTER_BITS) >> 3;
}

/* Turns the lea of an auto-imported variable into a load from its import slot, which is what the
   symbol stands for. That needs no pseudo-relocation, and works however far away the DLL is. */
static bool load_from_slot(struct link *link, const struct site *site,
                           struct input_section *section, uint8_t **copy) {
  enum { LOAD = 0x8b };
  bool has_offset = site->addend != -link->machine->relocations[site->type].bias;
  uint8_t *code = has_offset ? NULL : changeable_lea(link, site, section, copy);
  if (code)
    code[1] = LOAD;
  return code;
}

/* A missing weak symbol is zero, which no distance can reach. Code tests its address first. */
static void scan_unresolved(struct link *link, const struct site *site) {
  if (!is_left_behind(site->symbol) && is_worth_reporting(link, site))
    VECTOR_PUSH(&site->section->file->references_to_report,
                (struct reference){site->section, site->offset, site->symbol});
  if (site->rule.kind != RELOCATION_ABSOLUTE)
    cancel_relocation(site);
}

/* Notes a pseudo-relocation or a base relocation for SITE, with its field's size for a `type`. */
static void note_patches(const struct site *site) {
  struct input *input = site->section->file;
  struct symbol *symbol = site->symbol;
  struct dynamic_relocation patch = {site->section, site->offset, symbol, .type = site->rule.size};
  if (UNLIKELY(symbol->other & SYMBOL_AUTO_IMPORTED))
    VECTOR_PUSH(&input->other_relocations, patch);
  if (site->rule.kind == RELOCATION_ABSOLUTE)
    VECTOR_PUSH(&input->relative_relocations, patch);
}

static void scan_section(struct link *link, struct input_section *section) {
  uint8_t *copy = NULL;
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    struct site site;
    read_site(link, section, i, &site);
    if (site.rule.kind == RELOCATION_NONE)
      continue;
    if (UNLIKELY(site.symbol->other & SYMBOL_AUTO_IMPORTED) &&
        site.symbol->state == SYMBOL_DEFINED && load_from_slot(link, &site, section, &copy))
      continue;
    if (LIKELY(site.symbol->state == SYMBOL_DEFINED)) {
      note_patches(&site);
    } else {
      load_null_address(link, &site, section, &copy);
      scan_unresolved(link, &site);
    }
  }
}

static void scan_object(struct link *link, struct input *input) {
  follow_locals(link, input);
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (section && section->output && section->flags & SHF_ALLOC)
      scan_section(link, section);
  }
}

void scan_pe_relocations(struct link *link) { for_each_object(link, scan_object); }

void store_pe_field(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                    uint64_t destination) {
  const struct symbol *symbol = site->symbol;
  const struct output_section *output = symbol->section ? symbol->section->output : NULL;
  if (site->rule.kind == RELOCATION_SECTION_INDEX)
    destination = (output ? output->index : 0) + (uint64_t)site->addend;
  else if (site->rule.kind == RELOCATION_SECTION_RELATIVE)
    destination -= output ? output->address : 0;
  else if (symbol->state == SYMBOL_DEFINED)
    destination -= link->pe->header.image_base;
  store_plain_field(link, site, field, place, destination);
}

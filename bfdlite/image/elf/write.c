/* The ELF writer's steps, and the making of the section table. */
#include "bfdlite/image/elf/write.h"

#include "bfdlite/elf/crel.h"
#include "bfdlite/image/elf/plan.h"
#include "bfdlite/image/string_table.h"
#include "support/memory.h"

enum {
  GROUP_WORD_SIZE = 4,
  /* The symbols, their large section indexes, their names, and the names of the sections. */
  OWN_TABLE_COUNT = 4,
};

static uint32_t plan_section(struct file_plan *plan, struct planned_section section) {
  plan->sections[plan->section_count] = section;
  return plan->section_count++;
}

static void plan_image_section(struct file_plan *plan, uint32_t index) {
  const struct image_section *source = &plan->image->sections.items[index];
  struct elf_section header = {
      .type = source->type,
      .flags = source->flags & ~(uint64_t)SHF_GROUP,
      .address = source->address,
      .offset = source->offset,
      .size = source->size,
      .alignment = source->alignment,
      .entry_size = source->entry_size,
  };
  uint32_t number =
      plan_section(plan, (struct planned_section){header, PLANNED_CONTENTS, source, source->data});
  plan->section_numbers[index] = number;
  if (source->relocation_count == 0)
    return;
  struct elf_encoding encoding = plan->image->encoding;
  header = (struct elf_section){
      .type = source->relocations_have_addends ? SHT_RELA : SHT_REL,
      .flags = SHF_INFO_LINK,
      .info = number,
      .alignment = elf_word_size(encoding),
      .entry_size = elf_relocation_entry_size(encoding, source->relocations_have_addends),
  };
  plan_section(plan, (struct planned_section){header, PLANNED_RELOCATIONS, source, NULL});
}

static uint32_t plan_table(struct file_plan *plan, enum planned_kind kind, uint32_t type,
                           uint64_t entry_size, uint64_t alignment) {
  struct elf_section header = {.type = type, .entry_size = entry_size, .alignment = alignment};
  return plan_section(plan, (struct planned_section){.header = header, .kind = kind});
}

static bool needs_symbol_table(const struct file_plan *plan) {
  for (uint32_t i = 1; i < plan->section_count; i++)
    if (plan->sections[i].kind == PLANNED_RELOCATIONS)
      return true;
  return plan->symbol_count > 1 || plan->image->keeps_empty_symbol_table;
}

static void plan_own_tables(struct file_plan *plan) {
  struct elf_encoding encoding = plan->image->encoding;
  if (needs_symbol_table(plan)) {
    bool has_large_indexes = plan->section_count > SHN_LORESERVE;
    plan->symbols_index = plan_table(plan, PLANNED_SYMBOLS, SHT_SYMTAB,
                                     elf_symbol_entry_size(encoding), elf_word_size(encoding));
    if (has_large_indexes)
      plan->large_indexes_index =
          plan_table(plan, PLANNED_SYMBOLS, SHT_SYMTAB_SHNDX, sizeof(uint32_t), sizeof(uint32_t));
    plan->symbol_names_index = plan_table(plan, PLANNED_SYMBOLS, SHT_STRTAB, 0, 1);
  }
  plan->section_names_index = plan_table(plan, PLANNED_SECTION_NAMES, SHT_STRTAB, 0, 1);
}

/* ELF wants a group's section ahead of its members. */
static void number_sections(struct file_plan *plan) {
  const struct image_section_list *sections = &plan->image->sections;
  size_t most = 1 + OWN_TABLE_COUNT;
  for (size_t i = 1; i < sections->count; i++)
    most += sections->items[i].relocation_count ? 2 : 1;
  plan->sections = allocate(most, sizeof *plan->sections);
  plan->section_numbers = allocate_zeroed(sections->count, sizeof *plan->section_numbers);

  plan_section(plan, (struct planned_section){0});
  for (uint32_t i = 1; i < sections->count; i++)
    if (!sections->items[i].is_removed && sections->items[i].type == SHT_GROUP)
      plan_image_section(plan, i);
  for (uint32_t i = 1; i < sections->count; i++)
    if (!sections->items[i].is_removed && sections->items[i].type != SHT_GROUP)
      plan_image_section(plan, i);
  plan_own_tables(plan);
}

static uint32_t section_number(const struct file_plan *plan, uint32_t index) {
  if (index == IMAGE_LINK_TO_SYMBOLS)
    return plan->symbols_index;
  return index < plan->image->sections.count ? plan->section_numbers[index] : 0;
}

static bool link_group(const struct file_plan *plan, struct planned_section *group) {
  uint32_t signature = group->source->info;
  if (signature >= plan->image->symbols.count || !plan->symbol_numbers[signature])
    return FAIL(plan->error, "section group '%s' has no signature symbol", group->source->name);
  group->header.link = plan->symbols_index;
  group->header.info = plan->symbol_numbers[signature];
  group->header.entry_size = group->header.alignment = group->header.size = GROUP_WORD_SIZE;
  return true;
}

static void pack_relocations(const struct file_plan *plan, struct planned_section *section) {
  struct elf_relocation_table table =
      elf_relocations_in(plan->image->encoding, (struct span){section->data, section->header.size},
                         section->source->relocations_have_addends);
  struct buffer packed = {0};
  elf_pack_crel(&table, &packed);
  plan_set_contents(section, arena_copy(plan->arena, packed.data, packed.size), packed.size);
  buffer_release(&packed);
  section->header.type = SHT_CREL;
  section->header.alignment = section->header.entry_size = 1;
}

/* Fills in how a section refers to others. */
static bool link_section(const struct file_plan *plan, struct planned_section *section) {
  const struct image_section *source = section->source;
  if (section->kind == PLANNED_RELOCATIONS) {
    section->header.link = plan->symbols_index;
    if (!plan_make_relocations(plan, section))
      return false;
    if (source->relocations_are_compact)
      pack_relocations(plan, section);
    return true;
  }
  if (source->type == SHT_GROUP)
    return link_group(plan, section);
  /* A table that holds the numbers of symbols, as LLVM's .llvm_addrsig does, is void once they
     change. Its readers know that by the missing link. */
  bool is_void = source->link == IMAGE_LINK_TO_SYMBOLS && !(source->flags & SHF_ALLOC) &&
                 plan->image->stored_symbol_names.size && !plan->symbols_keep_their_numbers;
  section->header.link = is_void ? 0 : section_number(plan, source->link);
  if (source->flags & SHF_LINK_ORDER && source->link && !section->header.link)
    return FAIL(plan->error, "sh_link of section '%s' points to a removed section", source->name);
  section->header.info =
      image_info_is_section(source) ? section_number(plan, source->info) : source->info;
  return true;
}

static bool link_sections(const struct file_plan *plan) {
  for (uint32_t i = 1; plan->sections[i].source; i++)
    if (!link_section(plan, &plan->sections[i]))
      return false;
  return true;
}

static struct planned_section *group_of(const struct file_plan *plan, uint32_t number) {
  struct planned_section *group =
      &plan->sections[section_number(plan, plan->sections[number].source->group)];
  return group->header.type == SHT_GROUP ? group : NULL;
}

static void append_group_word(const struct file_plan *plan, struct planned_section *group,
                              uint32_t word) {
  store_uint((uint8_t *)group->data + group->header.size, word, GROUP_WORD_SIZE,
             plan->image->encoding.big_endian);
  group->header.size += GROUP_WORD_SIZE;
}

/* One pass sizes the groups and another fills them. Relocations join their section's group. */
static void make_groups(const struct file_plan *plan) {
  for (uint32_t i = 1; plan->sections[i].source; i++) {
    struct planned_section *group = group_of(plan, i);
    if (group)
      group->header.size += GROUP_WORD_SIZE;
  }
  for (struct planned_section *group = plan->sections + 1; group->header.type == SHT_GROUP;
       group++) {
    plan_set_contents(group, arena_allocate(plan->arena, group->header.size), 0);
    append_group_word(plan, group, group->source->group_flags);
  }
  for (uint32_t i = 1; plan->sections[i].source; i++) {
    struct planned_section *group = group_of(plan, i);
    if (group) {
      append_group_word(plan, group, i);
      plan->sections[i].header.flags |= SHF_GROUP;
    }
  }
}

/* The name of a section with relocations is the tail of their section's name. */
static void name_relocated_section(struct string_table *names, struct planned_section *section,
                                   struct planned_section *relocations) {
  const char *prefix = section->source->relocations_are_compact    ? ".crel"
                       : section->source->relocations_have_addends ? ".rela"
                                                                   : ".rel";
  relocations->header.name_offset = (uint32_t)names->bytes.size;
  buffer_append(&names->bytes, prefix, strlen(prefix));
  section->header.name_offset = (uint32_t)names->bytes.size;
  buffer_append_string(&names->bytes, section->source->name);
}

static void name_table(const struct file_plan *plan, struct string_table *names, uint32_t number,
                       const char *name) {
  if (number)
    plan->sections[number].header.name_offset = string_table_append(names, string_of(name));
}

static void name_sections(const struct file_plan *plan) {
  struct string_table names = {0};
  name_table(plan, &names, plan->symbols_index, ".symtab");
  name_table(plan, &names, plan->symbol_names_index, ".strtab");
  name_table(plan, &names, plan->section_names_index, ".shstrtab");
  name_table(plan, &names, plan->large_indexes_index, ".symtab_shndx");
  for (struct planned_section *section = plan->sections + 1; section->source; section++) {
    if (section->kind == PLANNED_RELOCATIONS)
      name_relocated_section(&names, section - 1, section);
    else if (section->source->relocation_count == 0)
      section->header.name_offset = string_table_intern(&names, string_of(section->source->name));
  }
  struct span bytes = string_table_bytes(&names);
  plan_set_contents(&plan->sections[plan->section_names_index],
                    arena_copy(plan->arena, bytes.data, bytes.size), bytes.size);
  string_table_release(&names);
}

static bool follow_plan(struct file_plan *plan, struct piece_list *pieces) {
  plan_number_symbols(plan);
  number_sections(plan);
  if (!link_sections(plan) || (plan->symbols_index && !plan_make_symbol_table(plan)))
    return false;
  make_groups(plan);
  name_sections(plan);
  return plan_lay_out_file(plan, pieces);
}

bool image_write_elf(const struct image *image, struct arena *arena, struct piece_list *pieces,
                     struct error *error) {
  struct file_plan plan = {.image = image, .arena = arena, .error = error};
  bool written = follow_plan(&plan, pieces);
  free(plan.sections);
  free(plan.section_numbers);
  free(plan.symbol_numbers);
  return written;
}

/* Making and finding sections and subsections. */
#include "gas/section.h"

#include "gas/assembler.h"
#include "gas/messages.h"
#include "support/bits.h"
#include "support/sort.h"

static struct subsection *new_subsection(struct assembler *as, struct section *section,
                                         int64_t number) {
  struct fragment *fragment = ARENA_NEW(&as->arena, struct fragment);
  fragment->section = section;
  fragment->run = ++as->sections.run_count;
  struct subsection *subsection = ARENA_NEW(&as->arena, struct subsection);
  *subsection = (struct subsection){
      .section = section, .number = number, .first = fragment, .last = fragment};
  return subsection;
}

static struct section *allocate_section(struct assembler *as, struct section_identity identity,
                                        uint32_t type, uint64_t flags) {
  struct section *section = ARENA_NEW(&as->arena, struct section);
  *section = (struct section){.identity = identity, .type = type, .flags = flags, .alignment = 1};
  section->subsections = section->last_subsection = new_subsection(as, section, 0);
  section->symbol = symbol_at(as, section->subsections->first, 0);
  section->symbol->type = STT_SECTION;
  section->symbol->name = identity.name;
  return section;
}

/* The parts of IDENTITY as one string. Unless that is just the name, it is in the scratch text. */
static struct string identity_key(struct assembler *as, const struct section_identity *identity) {
  if (!identity->group.length && !identity->linked_symbol.length && !identity->unique &&
      !identity->info && !identity->is_retained)
    return identity->name;
  const struct string parts[] = {identity->name, identity->group, identity->linked_symbol};
  writer_clear(&as->scratch);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    write_string(&as->scratch, parts[i]);
    write_char(&as->scratch, '\0');
  }
  write_bytes(&as->scratch, &identity->info, sizeof identity->info);
  write_hex(&as->scratch, identity->unique * 2 + identity->is_retained);
  return writer_text(&as->scratch);
}

struct section *section_find(struct assembler *as, const struct section_identity *identity) {
  struct name_entry *entry = name_map_find(&as->sections.by_identity, identity_key(as, identity));
  return entry ? entry->pointer : NULL;
}

void section_register(struct assembler *as, struct section *section) {
  struct string key = identity_key(as, &section->identity);
  key.data = arena_copy_string(&as->arena, key);
  struct name_entry *entry = name_map_insert(&as->sections.by_identity, key);
  if (!entry->pointer)
    entry->pointer = section;
}

struct section *section_new(struct assembler *as, const struct section_identity *identity,
                            uint32_t type, uint64_t flags) {
  struct section *section = allocate_section(as, *identity, type, flags);
  if (as->format->start_section)
    as->format->start_section(section);
  section_register(as, section);
  VECTOR_PUSH(&as->sections.all, section);
  section->is_relaxable = as->target->differences && flags & SHF_EXECINSTR;
  return section;
}

struct section *section_named(struct assembler *as, const char *name, uint32_t type,
                              uint64_t flags) {
  const struct section_identity identity = {.name = string_of(name)};
  struct section *section = section_find(as, &identity);
  return section ? section : section_new(as, &identity, type, flags);
}

bool section_has_contents(struct assembler *as, const char *name) {
  const struct section *section =
      section_find(as, &(struct section_identity){.name = string_of(name)});
  for (const struct subsection *part = section ? section->subsections : NULL; part;
       part = part->next)
    if (part->bytes.size || part->first != part->last)
      return true;
  return false;
}

void sections_init(struct assembler *as) {
  struct section_table *sections = &as->sections;
  sections->text = section_named(as, ".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
  sections->data = section_named(as, ".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE);
  sections->bss = section_named(as, ".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE);
  sections->absolute =
      allocate_section(as, (struct section_identity){.name = string_of("*ABS*")}, SHT_NOBITS, 0);
  subsection_enter(as, sections->text->subsections);
}

static struct subsection *add_subsection(struct assembler *as, struct section *section,
                                         int64_t number) {
  struct subsection *added = new_subsection(as, section, number);
  bool is_highest = number > section->last_subsection->number;
  struct subsection *before = is_highest ? section->last_subsection : section->subsections;
  added->next = before->next;
  before->next = added;
  if (is_highest)
    section->last_subsection = added;
  return added;
}

struct subsection *subsection_of(struct assembler *as, struct section *section, int64_t number) {
  if (number < 0)
    error_in_statement(as, "a subsection's number cannot be negative");
  if (number <= 0)
    return section->subsections;
  const uint64_t key[] = {(uintptr_t)section, (uint64_t)number};
  struct name_entry *entry =
      name_map_insert(&as->sections.subsections, (struct string){(const char *)key, sizeof key});
  if (!entry->pointer) {
    entry->name = arena_copy(&as->arena, key, sizeof key);
    entry->pointer = add_subsection(as, section, number);
  }
  return entry->pointer;
}

static int compare_numbers(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64((uint64_t)(*(struct subsection *const *)a)->number,
                     (uint64_t)(*(struct subsection *const *)b)->number);
}

void order_subsections(struct assembler *as) {
  struct VECTOR(struct subsection *) parts = {0};
  for (size_t i = 0; i < as->sections.all.count; i++) {
    parts.count = 0;
    for (struct subsection *part = as->sections.all.items[i]->subsections; part; part = part->next)
      VECTOR_PUSH(&parts, part);
    sort_stable((void *)parts.items, parts.count, sizeof *parts.items, compare_numbers, NULL);
    for (size_t j = 1; j < parts.count; j++)
      parts.items[j - 1]->next = parts.items[j];
  }
  VECTOR_RELEASE(&parts);
}

void subsection_enter(struct assembler *as, struct subsection *subsection) {
  as->subsection = subsection;
  as->fragment = subsection->last;
}

void section_append_to(struct assembler *as, struct section *section) {
  subsection_enter(as, section->last_subsection);
}

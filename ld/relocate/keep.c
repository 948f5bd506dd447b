/* The relocations that -r and --emit-relocs pass on to the output. */
#include "ld/elf/sframe.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/relocate/address.h"
#include "ld/relocate/relocate.h"
#include "ld/relocate/site.h"

void mark_relocated_locals(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    for (uint32_t j = 0; section && section->output && j < section->relocation_count; j++)
      if (relocation_of(section, j).symbol < input->first_global)
        symbol_of_relocation(link, section, j)->is_retained = true;
  }
}

/* An input section's own symbol gives way to that of the output section. */
static bool is_rebased(const struct symbol *symbol) {
  return symbol->type == STT_SECTION && symbol->section;
}

int64_t kept_addend(const struct site *site) {
  const struct symbol *symbol = site->symbol;
  if (!is_rebased(symbol))
    return symbol->state == SYMBOL_DISCARDED ? 0 : site->addend;
  return (int64_t)(address_in(symbol->section, symbol->value + (uint64_t)site->addend) -
                   holder_of(symbol->section->output)->address);
}

static struct elf_relocation kept_relocation(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  const struct input_section *section = site->section;
  uint64_t place = address_in(section, site->offset);
  if (is_relocatable(link))
    place -= section->output->address;
  if (symbol->state == SYMBOL_DISCARDED)
    return (struct elf_relocation){.offset = place};
  uint32_t index =
      is_rebased(symbol) ? holder_of(symbol->section->output)->symbol_index : symbol->output_index;
  return (struct elf_relocation){place, site->type, index, kept_addend(site)};
}

/* Those that a rewritten sequence has absorbed stay as entries of no type. */
static uint8_t *write_range(struct link *link, const struct input_section *section, uint32_t first,
                            uint32_t end, uint8_t *out) {
  bool has_addends = link->machine->uses_addends;
  unsigned absorbed = 0;
  for (uint32_t i = first; i < end; i++) {
    struct site site;
    bool is_refined = !absorbed && !is_relocatable(link) && section->flags & SHF_ALLOC;
    read_site(link, section, i, &site);
    const struct symbol *stored = site.symbol;
    if (is_refined)
      read_refined_site(link, section, i, &site);
    if (site.symbol != stored) /* A slot's alias is in no symbol table. */
      read_site(link, section, i, &site);
    struct elf_relocation relocation = kept_relocation(link, &site);
    if (absorbed)
      relocation = (struct elf_relocation){.offset = relocation.offset};
    absorbed = absorbed ? absorbed - 1 : site.absorbed;
    elf_encode_relocation(link->encoding, &relocation, has_addends, out);
    out += elf_relocation_entry_size(link->encoding, has_addends);
  }
  return out;
}

static void write_kept(struct link *link, const struct input_section *table, uint8_t *out) {
  const struct input_section *section = table->subject;
  if (section->form != FORM_FRAMES) {
    write_range(link, section, 0, section->relocation_count, out);
    return;
  }
  for (uint32_t i = 0; i < section->frames->count; i++) {
    const struct frame_record *record = &section->frames->records[i];
    if (record->is_kept)
      out = write_range(link, section, record->first_relocation, record->end_relocation, out);
  }
}

static uint64_t count_kept(const struct input_section *section) {
  if (section->form != FORM_FRAMES)
    return section->relocation_count;
  uint64_t count = 0;
  for (uint32_t i = 0; i < section->frames->count; i++) {
    const struct frame_record *record = &section->frames->records[i];
    count += record->is_kept ? record->end_relocation - record->first_relocation : 0;
  }
  return count;
}

struct output_section *keep_relocations_of(struct link *link, struct output_section *output) {
  bool has_addends = link->machine->uses_addends;
  size_t entry_size = elf_relocation_entry_size(link->encoding, has_addends);
  for (size_t i = 0; i < output->members.count && output->type != SHT_NOBITS; i++) {
    const struct input_section *section = output->members.items[i];
    bool is_sframe = section == link->synthetic.sframe && is_relocatable(link);
    uint64_t count = is_sframe ? sframe_function_count(link) : count_kept(section);
    if (!count)
      continue;
    if (!output->relocations) {
      const char *name =
          arena_printf(link_arena(link), "%s%s", has_addends ? ".rela" : ".rel", output->name);
      output->relocations = new_table(link, name, has_addends ? SHT_RELA : SHT_REL, entry_size);
      output->relocations->flags = SHF_INFO_LINK | (output->flags & SHF_GROUP);
      output->relocations->described = output;
    }
    append_member(output->relocations,
                  new_generated_section(link, is_sframe ? write_sframe_relocations : write_kept,
                                        section, count * entry_size));
  }
  return output->relocations;
}

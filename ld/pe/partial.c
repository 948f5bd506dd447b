/* -r: the output is a COFF object. Sections of one name are joined, but those of a COMDAT group
   stay as they are, so that the final link can still choose among them. */
#include "bfdlite/image/write.h"
#include "ld/input/loader.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/output/render.h"
#include "ld/pe/pe.h"
#include "ld/relocate/address.h"
#include "ld/relocate/relocate.h"
#include "ld/relocate/site.h"
#include "ld/symbols/symbols.h"

struct partial {
  struct link *link;
  struct image image;
};

/* The group that OUTPUT holds a member of, or null. */
static const struct group *group_of(const struct output_section *output) {
  const struct input_section *member = output->members.count ? output->members.items[0] : NULL;
  if (!member || !(member->flags & SHF_GROUP) || !output->is_apart)
    return NULL;
  return &member->file->groups[member->file->group_of_section[member->index] - 1];
}

static void add_sections(struct partial *partial) {
  const struct output_list *outputs = &partial->link->outputs;
  for (size_t i = 0; i < outputs->count; i++) {
    struct output_section *output = outputs->items[i];
    uint32_t flags = output->flags & SHF_EXCLUDE ? COFF_SECTION_INFO | COFF_SECTION_REMOVE
                                                 : characteristics_of(partial->link, output);
    output->index = image_add_section(
        &partial->image,
        &(struct image_section){output->name, output->type, output->flags & UINT32_MAX,
                                .alignment = output->alignment, .size = output->size,
                                .coff.characteristics = flags});
  }
}

static struct image_symbol describe_symbol(const struct symbol *symbol) {
  struct image_symbol entry = {
      symbol->name, .binding = symbol->name_length ? STB_GLOBAL : STB_LOCAL, .type = symbol->type};
  if (symbol->state == SYMBOL_COMMON) {
    entry.special_section = SHN_COMMON;
    entry.size = symbol->size;
  } else if (symbol->state == SYMBOL_DEFINED) {
    const struct output_section *output =
        symbol->section ? holder_of(symbol->section->output) : NULL;
    entry.section = output ? output->index : 0;
    entry.special_section = SHN_ABS;
    entry.value = symbol_address(symbol) - (entry.section ? output->address : 0);
  }
  return entry;
}

/* COFF spells a weak symbol as one that is undefined and has a default. The default's name must
   differ from those in other objects, for the linkers that take it to be global. */
static struct image_symbol as_weak_external(struct partial *partial, struct image_symbol entry) {
  struct link *link = partial->link;
  struct image_symbol fallback = entry;
  fallback.name =
      arena_printf(link_arena(link), ".weak.%s.%s", entry.name, path_base_name(link->output_path));
  fallback.special_section = SHN_ABS;
  struct image_auxiliary auxiliary = {.count = 1,
                                      .tag = image_add_symbol(&partial->image, &fallback),
                                      .weak_search = COFF_WEAK_NO_LIBRARY};
  return (struct image_symbol){entry.name, .binding = STB_WEAK, .type = entry.type,
                               .coff_class = COFF_CLASS_WEAK,
                               .coff_auxiliary = image_add_auxiliary(&partial->image, &auxiliary)};
}

/* Adds SYMBOL at its first use. */
static uint32_t index_of(struct partial *partial, struct symbol *symbol) {
  if (symbol->type == STT_SECTION && symbol->section)
    return image_section_symbol(&partial->image, holder_of(symbol->section->output)->index);
  if (symbol->output_index)
    return symbol->output_index;
  struct image_symbol entry = describe_symbol(symbol);
  if (symbol->state == SYMBOL_DEFINED ? symbol->binding == STB_WEAK
                                      : symbol_is_undefined_weak(symbol))
    entry = as_weak_external(partial, entry);
  return symbol->output_index = image_add_symbol(&partial->image, &entry);
}

/* A COMDAT section's own symbol has to come right before the one that names its group. */
static void add_section_symbol(struct partial *partial, const struct output_section *output) {
  struct image_coff_section *comdat = &partial->image.sections.items[output->index].coff;
  const struct group *group = group_of(output);
  const struct input_section *leader = group ? group->file->sections[group->section] : NULL;
  image_section_symbol(&partial->image, output->index);
  if (!leader || !leader->output)
    return;
  if (leader->output != output) {
    comdat->selection = COFF_SELECT_ASSOCIATED;
    comdat->associate = leader->output->index;
    return;
  }
  struct comdat_rule rule = comdat_rule_of(group);
  comdat->selection = rule.selection;
  comdat->padding = (uint32_t)(output->size - min_u64(rule.size, output->size));
  if (group->signature_symbol)
    index_of(partial, group->file->symbols[group->signature_symbol]);
}

static void add_locals(struct partial *partial, const struct input *input) {
  for (uint32_t i = 1; i < input->first_global; i++) {
    struct symbol *symbol = input->symbols[i];
    if (symbol->state == SYMBOL_DEFINED && symbol->section && symbol->type != STT_SECTION)
      index_of(partial, symbol);
  }
}

/* A weak external whose default is undefined is passed on as it came. */
static void add_fallbacks(struct partial *partial, const struct fallback_list *fallbacks) {
  for (const struct fallback *at = fallbacks->items; at < VECTOR_END(fallbacks); at++) {
    struct symbol *symbol = find_symbol(partial->link, string_of(at->name));
    struct symbol *target = find_symbol(partial->link, string_of(at->target));
    if (!symbol || !target || symbol->state != SYMBOL_UNDEFINED || symbol->output_index ||
        symbol == target)
      continue;
    struct image_auxiliary auxiliary = {
        .count = 1, .tag = index_of(partial, target), .weak_search = COFF_WEAK_ALIAS};
    struct image_symbol entry = {symbol->name, .binding = STB_WEAK, .coff_class = COFF_CLASS_WEAK,
                                 .coff_auxiliary =
                                     image_add_auxiliary(&partial->image, &auxiliary)};
    symbol->output_index = image_add_symbol(&partial->image, &entry);
  }
}

static void add_symbols(struct partial *partial) {
  struct link *link = partial->link;
  for (size_t i = 0; i < link->symbols.count; i++)
    link->symbols.items[i]->output_index = 0;
  for (size_t i = 0; i < link->outputs.count; i++)
    add_section_symbol(partial, link->outputs.items[i]);
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (link->settings->discard != DISCARD_LOCALS)
      add_locals(partial, input);
    if (input->coff)
      add_fallbacks(partial, &input->coff->fallbacks);
  }
  for (size_t i = 0; i < link->symbols.count; i++) {
    struct symbol *symbol = link->symbols.items[i];
    if (symbol_is_ours(symbol) || (symbol->state == SYMBOL_UNDEFINED && symbol->is_referenced))
      index_of(partial, symbol);
  }
}

/* Returns where the next relocation goes. BYTES are the member's own, in the output. */
static struct elf_relocation *add_relocations(struct partial *partial,
                                              const struct input_section *member, uint8_t *bytes,
                                              struct elf_relocation *next) {
  struct link *link = partial->link;
  for (uint32_t i = 0; i < member->relocation_count; i++) {
    struct site site;
    read_site(link, member, i, &site);
    if (site.rule.kind == RELOCATION_NONE || site.symbol->state == SYMBOL_DISCARDED)
      continue;
    unsigned bias = link->machine->relocations[site.type].bias;
    store_uint(bytes + site.offset, (uint64_t)kept_addend(&site) + bias, site.rule.size, false);
    *next++ = (struct elf_relocation){member->offset + site.offset, site.type,
                                      index_of(partial, site.symbol), 0};
  }
  return next;
}

/* Renders PART, and appends it to PIECES. Returns where the next relocation goes. */
static struct elf_relocation *add_part(struct partial *partial, const struct part *part,
                                       struct piece_list *pieces, struct elf_relocation *next) {
  uint8_t *bytes = arena_allocate(link_arena(partial->link), part->end - part->start);
  render_part(partial->link, part, bytes);
  for (size_t i = part->first_member; i < part->end_member; i++) {
    const struct input_section *member = part->output->members.items[i];
    if (member->relocation_count)
      next = add_relocations(partial, member, bytes + (member->offset - part->start), next);
  }
  pieces_pad_to(pieces, part->start);
  pieces_append(pieces, bytes, part->end - part->start);
  return next;
}

/* An uninitialised section of any size may join one with contents. Its zeros stay a hole. */
static void add_contents(struct partial *partial, const struct output_section *output) {
  struct arena *arena = link_arena(partial->link);
  if (output->type == SHT_NOBITS || !output->size)
    return;
  if (output->size > UINT32_MAX)
    fatal("section %s would be larger than COFF's limit of 4 GiB", output->name);
  size_t most = 0;
  for (size_t i = 0; i < output->members.count; i++)
    most += output->members.items[i]->relocation_count;
  struct elf_relocation *first = ARENA_ARRAY(arena, struct elf_relocation, most);
  struct elf_relocation *end = first;
  struct part_list parts = {0};
  struct piece_list pieces = {0};
  cut_into_parts(output, &parts);
  for (size_t i = 0; i < parts.count; i++)
    end = add_part(partial, &parts.items[i], &pieces, end);
  pieces_pad_to(&pieces, output->size);
  struct image_section *section = &partial->image.sections.items[output->index];
  section->pieces = arena_copy(arena, pieces.items, pieces.count * sizeof *pieces.items);
  section->piece_count = pieces.count;
  section->relocations = first;
  section->relocation_count = (size_t)(end - first);
  VECTOR_RELEASE(&parts);
  VECTOR_RELEASE(&pieces);
}

/* Makes the pieces of IMAGE's file all that the link writes. */
static void plan_pieces(struct link *link, const struct image *image) {
  struct piece_list pieces = {0};
  struct error error;
  if (!image_write(image, link_arena(link), &pieces, &error))
    fatal("%s", error.message);
  struct output_section *file = new_table(link, "", SHT_PROGBITS, 0);
  for (size_t i = 0; i < pieces.count; i++) {
    struct input_section *member = new_generated_section(link, NULL, NULL, 0);
    set_contents(member, pieces.items[i]);
    append_member(file, member);
  }
  VECTOR_RELEASE(&pieces);
  link->outputs.count = 0;
  link->file.size = file->size;
  VECTOR_PUSH(&link->file.loose_parts, file);
}

/* The trees of resources in two objects cannot simply be joined. */
static void refuse_second_resources(struct link *link) {
  const struct input *first = NULL;
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (!input->coff || !input->coff->has_resources)
      continue;
    if (first)
      bad_input(link, input,
                "-r cannot merge its resources with those of %s; give both to the final link",
                input_name(link, first));
    first = input;
  }
}

void plan_coff_object(struct link *link) {
  struct partial partial = {.link = link};
  refuse_second_resources(link);
  for_each_object(link, follow_locals);
  image_init_object(&partial.image, link->machine);
  add_sections(&partial);
  add_symbols(&partial);
  for (size_t i = 0; i < link->outputs.count; i++)
    add_contents(&partial, link->outputs.items[i]);
  if (!link->raw_format)
    plan_pieces(link, &partial.image);
  image_release(&partial.image);
}

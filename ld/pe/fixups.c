/* What is patched once the image is in memory. The loader applies base relocations, if it moves the
   image. MinGW's start-up code applies pseudo-relocations, which point the uses of a DLL's variable
   at the variable itself, where the linker could only point them at its import slot. */
#include "ld/pe/pe.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

enum { PAGE_SIZE_LOG = 12, BLOCK_HEADER_SIZE = 8, BASE_32 = 3, BASE_64 = 10 };
enum { PSEUDO_ENTRY_SIZE = 12, PSEUDO_VERSION_2 = 1 };

static uint32_t place_of(const struct link *link, const struct dynamic_relocation *patch) {
  return relative_address(link, section_address(patch->section) + patch->offset);
}

/* The linker's symbols outside any section, such as __ImageBase, move if they lie in the image. */
static bool moves_with_image(const struct link *link, const struct symbol *symbol) {
  const struct pe_header *header = &link->pe->header;
  return symbol->section || (symbol->file == link->internal && !symbol->is_script_number &&
                             symbol->value - header->image_base <= header->image_size);
}

static struct key_list list_base_relocations(const struct link *link) {
  struct key_list places = {0};
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct dynamic_relocation_list *patches = &link->objects.items[i]->relative_relocations;
    for (const struct dynamic_relocation *at = patches->items; at < VECTOR_END(patches); at++)
      if (at->type >= sizeof(uint32_t) && at->section->output && moves_with_image(link, at->symbol))
        VECTOR_PUSH(&places, (struct sort_key){place_of(link, at),
                                               at->type == sizeof(uint64_t) ? BASE_64 : BASE_32});
  }
  sort_keys(places.items, places.count);
  return places;
}

/* Appends the block for the page of place FIRST, and returns the first place of the next page. */
static size_t add_block(struct buffer *out, const struct key_list *places, size_t first) {
  uint64_t page = places->items[first].key >> PAGE_SIZE_LOG;
  size_t start = out->size;
  size_t next = first;
  buffer_append_uint(out, page << PAGE_SIZE_LOG, BLOCK_HEADER_SIZE, false);
  for (; next < places->count && places->items[next].key >> PAGE_SIZE_LOG == page; next++)
    buffer_append_uint(out,
                       places->items[next].item << PAGE_SIZE_LOG |
                           (places->items[next].key & low_bits(PAGE_SIZE_LOG)),
                       sizeof(uint16_t), false);
  buffer_align(out, sizeof(uint32_t));
  store_le32(out->data + start + sizeof(uint32_t), (uint32_t)(out->size - start));
  return next;
}

bool pack_base_relocations(struct link *link) {
  struct input_section *table = link->pe->made.base_relocations;
  struct buffer *out = &link->pe->base_relocations;
  if (!table || !table->output)
    return false;
  struct key_list places = list_base_relocations(link);
  out->size = 0;
  for (size_t next = 0; next < places.count;)
    next = add_block(out, &places, next);
  VECTOR_RELEASE(&places);
  if (out->size == table->size)
    return false;
  table->size = out->size;
  table->rule->placed.is_valid = false;
  return true;
}

void write_base_relocations(struct link *link, const struct input_section *section, uint8_t *out) {
  memcpy(out, link->pe->base_relocations.data, section->size);
}

/* Why nothing would apply pseudo-relocations, or null. */
static const char *obstacle(const struct link *link) {
  const struct symbol *relocator = find_symbol(link, string_of("_pei386_runtime_relocator"));
  if (pe_settings.pseudo_relocations == CHOICE_NO)
    return "--disable-runtime-pseudo-reloc is given";
  if (!relocator || relocator->state != SYMBOL_DEFINED)
    return "MinGW's start-up code is not linked";
  return link->pe->made.pseudo_relocations->output ? NULL : "the script discards the table for it";
}

/* Start-up code can store a variable's address in fewer than 64 bits only if its DLL is near, which
   is up to Windows. So that is an error unless the user has asked for pseudo-relocations. */
static void report_narrow_field(struct link *link, struct input *input) {
  const struct dynamic_relocation_list *patches = &input->other_relocations;
  for (const struct dynamic_relocation *at = patches->items; at < VECTOR_END(patches); at++) {
    if (at->type == sizeof(uint64_t))
      continue;
    react(
        link, pe_settings.pseudo_relocations == CHOICE_YES ? REACT_WARN : REACT_ERROR,
        "%s: variable `%s' is auto-imported into %u bits, which fails if its DLL is more "
        "than 2 GiB away; declare it __declspec(dllimport), use -mcmodel=medium, or accept that with --enable-runtime-pseudo-reloc",
        describe_place(link, input, at->section->index, at->offset), shown_name(link, at->symbol),
        8 * at->type);
    return;
  }
}

void size_pseudo_relocations(struct link *link) {
  const char *cause = obstacle(link);
  size_t count = 0;
  for (size_t i = 0; i < link->objects.count; i++) {
    struct input *input = link->objects.items[i];
    const struct dynamic_relocation *first = input->other_relocations.items;
    count += input->other_relocations.count;
    if (first && cause)
      report_error(
          "%s: variable `%s' can't be auto-imported, since %s; declare it __declspec(dllimport)",
          describe_place(link, input, first->section->index, first->offset),
          shown_name(link, first->symbol), cause);
    else
      report_narrow_field(link, input);
  }
  link->pe->made.pseudo_relocations->size = count ? (count + 1) * PSEUDO_ENTRY_SIZE : 0;
}

/* After two zeros and a version, each entry has the import slot, the field, and its width. */
void write_pseudo_relocations(struct link *link, const struct input_section *section,
                              uint8_t *out) {
  (void)section;
  store_le32(out + 2 * sizeof(uint32_t), PSEUDO_VERSION_2);
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct dynamic_relocation_list *patches = &link->objects.items[i]->other_relocations;
    for (const struct dynamic_relocation *at = patches->items; at < VECTOR_END(patches); at++) {
      out += PSEUDO_ENTRY_SIZE;
      store_le32(out, relative_address(link, symbol_address(at->symbol)));
      store_le32(out + sizeof(uint32_t), place_of(link, at));
      store_le32(out + 2 * sizeof(uint32_t), 8 * at->type);
    }
  }
}

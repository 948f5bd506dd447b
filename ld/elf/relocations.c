/* The relocations that are left for the loader, in their plain and their packed form. */
#include "ld/elf/parts.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "support/memory.h"
#include "support/sort.h"

#include <inttypes.h>

static uint64_t place_of(const struct dynamic_relocation *relocation) {
  return relocation->section->output ? address_in(relocation->section, relocation->offset) : 0;
}

/* RELR holds only aligned places. One in .eh_frame, or in code that may shrink, has yet to move. */
static bool is_packed(const struct link *link, const struct dynamic_relocation *relocation) {
  return link->settings->packs_relative && relocation->offset % link->word_size == 0 &&
         section_alignment(relocation->section) >= link->word_size &&
         relocation->section->form != FORM_FRAMES &&
         !(link->target->relaxes_code && relocation->section->flags & SHF_EXECINSTR);
}

/* Where a PLT entry is the address of an indirect function, every pointer must lead to that entry.
   Only the entry's own slot still gets what the resolver returns. */
static bool points_to_plt_entry(const struct link *link,
                                const struct dynamic_relocation *relocation) {
  return relocation->value == DYNAMIC_RESOLVER && relocation->section != link->synthetic.plt_got &&
         symbol_needs(relocation->symbol) & NEEDS_CANONICAL_PLT;
}

/* A resolver may call through the PLT, which the loader sets up only after .rela.dyn. So IRELATIVE
   relocations go at the end of .rela.plt, where the target's loader allows it. */
static void collect_others(struct link *link, struct input *input,
                           struct dynamic_relocation_pointers *all) {
  for (size_t i = 0; i < input->other_relocations.count; i++) {
    struct dynamic_relocation relocation = input->other_relocations.items[i];
    if (points_to_plt_entry(link, &relocation)) {
      relocation.type = link->machine->dynamic.relative;
      relocation.value = DYNAMIC_ADDRESS;
      VECTOR_PUSH(&input->relative_relocations, relocation);
    } else if (relocation.value == DYNAMIC_RESOLVER && link->tables.plt_symbols.count &&
               !link->target->keeps_irelative_out_of_plt) {
      VECTOR_PUSH(&link->tables.plt_relocations, relocation);
    } else {
      VECTOR_PUSH(all, &input->other_relocations.items[i]);
    }
  }
}

static uint32_t symbol_index_of(const struct link *link,
                                const struct dynamic_relocation *relocation) {
  return relocation->value == DYNAMIC_BY_NAME ? slots_of(link, relocation->symbol)->dynamic_index
                                              : 0;
}

/* Sorts by symbol, since the loader remembers its last lookup. IRELATIVE relocations come last,
   since a resolver may use whatever the others have set up. */
static void order_others(struct link *link, const struct dynamic_relocation_pointers *all) {
  struct sort_key *keys = allocate(all->count, sizeof *keys);
  for (size_t i = 0; i < all->count; i++) {
    const struct dynamic_relocation *relocation = all->items[i];
    keys[i] = (struct sort_key){
        relocation->value == DYNAMIC_RESOLVER ? UINT32_MAX : symbol_index_of(link, relocation), i};
  }
  sort_keys(keys, all->count);
  VECTOR_RESERVE(&link->tables.other_relocations, all->count);
  for (size_t i = 0; i < all->count; i++)
    VECTOR_PUSH(&link->tables.other_relocations, all->items[keys[i].item]);
  free(keys);
}

static void count_relative(struct link *link, const struct input *input) {
  if (!link->settings->packs_relative && !link->settings->prints_relative) {
    link->tables.relative_count += input->relative_relocations.count;
    return;
  }
  for (size_t i = 0; i < input->relative_relocations.count; i++) {
    const struct dynamic_relocation *relocation = &input->relative_relocations.items[i];
    if (is_packed(link, relocation))
      link->synthetic.packed_relocations->size = link->word_size;
    else
      link->tables.relative_count++;
    if (link->settings->prints_relative)
      report_note("%s: %s (offset: %#" PRIx64 ") against '%s' for section '%s' in %s",
                  link->output_path, link->machine->relocations[relocation->type].name,
                  relocation->offset, shown_name(link, relocation->symbol),
                  relocation->section->name, input_name(link, input));
  }
}

static void size_loader_relocations(struct link *link) {
  struct dynamic_relocation_pointers others = {0};
  for (size_t i = 0; i < link->objects.count; i++) {
    collect_others(link, link->objects.items[i], &others);
    count_relative(link, link->objects.items[i]);
  }
  order_others(link, &others);
  link->synthetic.dynamic_relocations->size =
      (link->tables.relative_count + others.count) * dynamic_relocation_size(link);
  VECTOR_RELEASE(&others);
}

void size_dynamic_relocations(struct link *link) {
  if (link->is_dynamic)
    size_loader_relocations(link);
  link->synthetic.plt_relocations->size =
      link->tables.plt_relocations.count * dynamic_relocation_size(link);
}

static uint64_t addend_of(const struct link *link, const struct dynamic_relocation *relocation) {
  uint64_t addend = (uint64_t)relocation->addend;
  switch ((enum dynamic_value)relocation->value) {
  case DYNAMIC_ADDRESS:
    return pointer_to(link, relocation->symbol, relocation->addend);
  case DYNAMIC_RESOLVER:
    return symbol_address(relocation->symbol) + addend;
  case DYNAMIC_TLS_OFFSET:
    return symbol_address(relocation->symbol) - link->addresses.tls_address + addend;
  default:
    return addend;
  }
}

static uint8_t *write_entry(const struct link *link, struct elf_relocation entry, uint8_t *out) {
  elf_encode_relocation(link->encoding, &entry, link->machine->uses_addends, out);
  return out + dynamic_relocation_size(link);
}

static uint8_t *write_relocation(const struct link *link,
                                 const struct dynamic_relocation *relocation, uint8_t *out) {
  return write_entry(link,
                     (struct elf_relocation){place_of(relocation), relocation->type,
                                             symbol_index_of(link, relocation),
                                             (int64_t)addend_of(link, relocation)},
                     out);
}

/* Each key is a place, and its item the address to store there. */
static struct key_list sorted_relative(const struct link *link, bool are_packed) {
  struct key_list keys = {0};
  VECTOR_RESERVE(&keys, link->tables.relative_count);
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct dynamic_relocation_list *list = &link->objects.items[i]->relative_relocations;
    for (const struct dynamic_relocation *at = list->items; at < VECTOR_END(list); at++)
      if (is_packed(link, at) == are_packed)
        VECTOR_PUSH(&keys, (struct sort_key){place_of(at), addend_of(link, at)});
  }
  sort_keys(keys.items, keys.count);
  return keys;
}

void write_dynamic_relocations(struct link *link, const struct input_section *section,
                               uint8_t *out) {
  (void)section;
  struct key_list keys = sorted_relative(link, false);
  for (size_t i = 0; i < keys.count; i++)
    out = write_entry(link,
                      (struct elf_relocation){keys.items[i].key, link->machine->dynamic.relative, 0,
                                              (int64_t)keys.items[i].item},
                      out);
  VECTOR_RELEASE(&keys);
  for (size_t i = 0; i < link->tables.other_relocations.count; i++)
    out = write_relocation(link, link->tables.other_relocations.items[i], out);
}

void write_plt_relocations(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  for (size_t i = 0; i < link->tables.plt_relocations.count; i++) {
    struct dynamic_relocation relocation = link->tables.plt_relocations.items[i];
    if (link->target->jump_slot_addend && relocation.type == link->machine->dynamic.jump_slot)
      relocation.addend = (int64_t)link->target->jump_slot_addend(link, relocation.symbol);
    out = write_relocation(link, &relocation, out);
  }
}

/* An even word is a place. An odd one is a bitmap of the words that follow those covered so far. */
static void pack(struct link *link, const struct key_list *places) {
  uint64_t word = link->word_size;
  uint64_t reach = (8 * word - 1) * word;
  for (size_t i = 0; i < places->count;) {
    buffer_append_uint(&link->tables.packed_relocations, places->items[i].key, link->word_size,
                       link->encoding.big_endian);
    for (uint64_t base = places->items[i++].key + word;; base += reach) {
      uint64_t bitmap = 0;
      for (; i < places->count && places->items[i].key - base < reach; i++)
        bitmap |= UINT64_C(1) << (places->items[i].key - base) / word;
      if (!bitmap)
        break;
      buffer_append_uint(&link->tables.packed_relocations, bitmap << 1 | 1, link->word_size,
                         link->encoding.big_endian);
    }
  }
}

/* The table never shrinks, so that layout settles. */
bool pack_relative_relocations(struct link *link) {
  struct input_section *table = link->synthetic.packed_relocations;
  if (!section_is_used(table))
    return false;
  struct key_list places = sorted_relative(link, true);
  link->tables.packed_relocations.size = 0;
  pack(link, &places);
  VECTOR_RELEASE(&places);
  if (link->tables.packed_relocations.size <= table->size)
    return false;
  table->size = link->tables.packed_relocations.size;
  table->rule->placed.is_valid = false;
  return true;
}

void write_packed_relocations(struct link *link, const struct input_section *section,
                              uint8_t *out) {
  enum { EMPTY_BITMAP = 1 };
  memcpy(out, link->tables.packed_relocations.data, link->tables.packed_relocations.size);
  for (size_t at = link->tables.packed_relocations.size; at < section->size; at += link->word_size)
    store_word(link, out + at, EMPTY_BITMAP);
}

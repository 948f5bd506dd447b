/* Names for the entries of the procedure linkage table. The target says which slot of the global
   offset table an entry jumps through, and the relocation of that slot says what it will hold. */
#include "bfdlite/object/elf_view.h"
#include "bfdlite/target/plt.h"
#include "support/bits.h"
#include "support/format.h"

#define PLT_SUFFIX "@plt"
#define ADDEND_PREFIX "+0x"

static const struct object_relocation *relocation_of_slot(const struct target *target,
                                                          struct object_relocations relocations,
                                                          uint64_t slot) {
  size_t at = object_first_relocation_from(relocations, slot);
  if (at == relocations.count || relocations.items[at].offset != slot)
    return NULL;
  uint32_t type = relocations.items[at].type;
  bool is_callable = type == target->dynamic.jump_slot || type == target->dynamic.got_slot ||
                     type == target->dynamic.indirect ||
                     (type && type == target->dynamic.tls_descriptor);
  return is_callable ? &relocations.items[at] : NULL;
}

static const char *entry_name(struct object *object, const struct object_relocation *relocation) {
  const char *callee = relocation->symbol ? relocation->symbol->name : object_absolute_section.name;
  size_t room = strlen(callee) + sizeof ADDEND_PREFIX + FORMAT_NUMBER_ROOM + sizeof PLT_SUFFIX;
  char *name = arena_allocate(object->arena, room);
  char *to = format_text(name, callee);
  /* With ld -z mark-plt, the addend of a jump slot only says where its PLT entry is. */
  if (relocation->addend && relocation->type != object->target->dynamic.jump_slot)
    to = format_hex(format_text(to, ADDEND_PREFIX),
                    (uint64_t)relocation->addend & low_bits(object->address_bits));
  memcpy(to, PLT_SUFFIX, sizeof PLT_SUFFIX);
  return name;
}

static struct object_symbol entry_symbol(struct object *object, const struct plt_entry *entry,
                                         const struct object_relocation *relocation) {
  uint16_t flags = relocation->symbol ? relocation->symbol->flags : 0;
  if (!(flags & OBJECT_SYMBOL_LOCAL))
    flags |= OBJECT_SYMBOL_GLOBAL;
  const struct object_section *section = elf_view_of(object)->sections[entry->section];
  return (struct object_symbol){
      .name = entry_name(object, relocation),
      .section = section,
      .address = section->address + entry->offset,
      .flags = (uint16_t)((flags & ~(OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_MODE_BIT)) |
                          OBJECT_SYMBOL_SYNTHETIC),
  };
}

struct object_symbols elf_view_plt_symbols(struct object *object) {
  struct object_symbols symbols = {0};
  struct object_relocations relocations;
  if (!(object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC)) ||
      !object->target->find_plt_entries ||
      !object_read_dynamic_relocations(object, OBJECT_SKIP_RELATIVE, &relocations, NULL) ||
      !object->symbols[OBJECT_DYNAMIC_TABLE].count)
    return symbols;
  object_sort_relocations(object, &relocations);
  struct plt_entries entries = {0};
  object->target->find_plt_entries(object->elf, &entries);
  symbols.items = ARENA_ARRAY(object->arena, struct object_symbol, entries.count);
  for (size_t i = 0; i < entries.count; i++) {
    const struct plt_entry *entry = &entries.items[i];
    const struct object_relocation *relocation =
        relocation_of_slot(object->target, relocations, entry->slot);
    if (relocation && elf_view_of(object)->sections[entry->section])
      symbols.items[symbols.count++] = entry_symbol(object, entry, relocation);
  }
  VECTOR_RELEASE(&entries);
  return symbols;
}

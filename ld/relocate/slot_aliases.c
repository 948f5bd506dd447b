/* Assemblers write a local label as its section plus an addend, and on AArch64 any addend is part
   of what a GOT slot holds. Slots belong to symbols, so each such sum gets a local
   symbol of its own. A file's aliases are made while one thread scans it, and only read after. */
#include "ld/relocate/site.h"

struct alias_key {
  const struct symbol *symbol;
  int64_t addend;
};

static struct symbol *new_alias(struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  struct symbol *alias = ARENA_NEW(link_arena(link), struct symbol);
  alias->name = symbol->name;
  alias->file = symbol->file;
  alias->index = symbol->index;
  alias->state = symbol->state;
  alias->type = symbol->type;
  alias->section = symbol->section;
  alias->value = symbol->value + (uint64_t)site->addend;
  return alias;
}

void move_addend_into_slot(struct link *link, struct site *site) {
  struct input *file = site->section->file;
  const struct symbol *symbol = site->symbol;
  if (symbol->is_preemptible || !symbol->section || symbol->file->kind != INPUT_OBJECT ||
      symbol->type == STT_GNU_IFUNC) {
    site->rule.use = USE_UNSUPPORTED;
    return;
  }
  struct alias_key key = {symbol, site->addend};
  struct name_entry *entry =
      name_map_find(&file->slot_aliases, (struct string){(const char *)&key, sizeof key});
  if (!entry) {
    struct string kept = {arena_copy(link_arena(link), &key, sizeof key), sizeof key};
    entry = name_map_insert(&file->slot_aliases, kept);
    entry->pointer = new_alias(link, site);
    VECTOR_PUSH(&file->alias_symbols, entry->pointer);
  }
  site->symbol = entry->pointer;
  site->addend = 0;
}

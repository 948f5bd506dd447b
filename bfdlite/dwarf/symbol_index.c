/* Sorting the symbols that could name code. */
#include "bfdlite/dwarf/symbol_index.h"

#include "support/bits.h"
#include "support/sort.h"

enum {
  NOT_CODE = OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_DATA | OBJECT_SYMBOL_THREAD_LOCAL |
             OBJECT_SYMBOL_SPECIAL,
  IN_NO_SECTION = OBJECT_SECTION_UNDEFINED | OBJECT_SECTION_ABSOLUTE | OBJECT_SECTION_COMMON,
};

static bool could_name_code(const struct object_symbol *symbol) {
  /* Compilers' annotations are hidden local labels. */
  bool is_annotation = !symbol->size && (symbol->flags & OBJECT_SYMBOL_LOCAL) &&
                       symbol->native_type == STT_NOTYPE &&
                       ELF64_ST_VISIBILITY(symbol->native_other) == STV_HIDDEN;
  return !(symbol->flags & NOT_CODE) && !(symbol->section->flags & IN_NO_SECTION) && !is_annotation;
}

static int compare_places(const void *a, const void *b, void *context) {
  (void)context;
  const struct code_symbol *first = a;
  const struct code_symbol *second = b;
  return first->section != second->section ? compare_u64(first->section, second->section)
                                           : compare_u64(first->offset, second->offset);
}

/* Of the symbols at one place, keeps the first of the largest. */
static void drop_aliases(struct symbol_index *index) {
  size_t kept = 0;
  for (size_t i = 0; i < index->count; i++) {
    if (!kept || compare_places(&index->items[kept - 1], &index->items[i], NULL))
      index->items[kept++] = index->items[i];
    else if (index->items[i].size > index->items[kept - 1].size)
      index->items[kept - 1] = index->items[i];
  }
  index->count = kept;
}

void symbol_index_build(struct symbol_index *index, struct object *object, bool uses_dynamic) {
  struct object_symbols symbols = {0};
  /* A COFF object's section symbols look like any other, and would hide its functions. */
  if (object->coff && !(object->flags & OBJECT_EXECUTABLE))
    return;
  if (!object_read_symbols(object, OBJECT_SYMBOL_TABLE, &symbols, NULL) ||
      (!symbols.count && uses_dynamic &&
       !object_read_symbols(object, OBJECT_DYNAMIC_TABLE, &symbols, NULL)))
    return;
  const char *file = NULL;
  bool seen_symbol = false;
  bool has_several_files = false; /* Then nothing tells which a global symbol came from. */
  for (size_t i = 0; i < symbols.count; i++) {
    const struct object_symbol *symbol = &symbols.items[i];
    if (symbol->flags & OBJECT_SYMBOL_FILE) {
      file = symbol->name;
      has_several_files = seen_symbol;
      continue;
    }
    seen_symbol = true;
    bool knows_file = (symbol->flags & OBJECT_SYMBOL_LOCAL) || !has_several_files;
    if (could_name_code(symbol))
      VECTOR_PUSH(index, (struct code_symbol){symbol->name, knows_file ? file : NULL,
                                              symbol->address - symbol->section->address,
                                              max_u64(symbol->size, 1), symbol->section->index});
  }
  sort_stable(index->items, index->count, sizeof *index->items, compare_places, NULL);
  drop_aliases(index);
}

const struct code_symbol *symbol_index_find(const struct symbol_index *index,
                                            const struct object_section *section, uint64_t offset) {
  struct code_symbol place = {.offset = offset, .section = section->index};
  size_t low = 0;
  size_t high = index->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare_places(&index->items[middle], &place, NULL) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low && index->items[low - 1].section == section->index ? &index->items[low - 1] : NULL;
}

/* Editing the dynamic string table. The names of symbols and versions stay where they are. A string
   that nothing names any longer is erased, and a new one takes the first gap that fits or goes at
   the end. So repeated edits reuse their room, and an old run path is gone from the file. */
#include "binutils/elfedit/linked_file.h"

#include "support/bits.h"
#include "support/buffer.h"
#include "support/memory.h"
#include "support/name_map.h"

struct string_editor {
  struct buffer table;
  size_t old_size;
  bool *is_named; /* For each old offset. A name may start inside a string, to share its tail. */
  uint64_t last_named;
  struct name_map added;
};

static void mark_named(struct string_editor *editor, uint64_t offset) {
  if (offset >= editor->old_size)
    return;
  editor->is_named[offset] = true;
  editor->last_named = max_u64(editor->last_named, offset);
}

static void mark_fixed_names(struct string_editor *editor, const struct linked_file *file) {
  mark_named(editor, 0);
  for (uint32_t i = 0; i < file->symbols.count; i++)
    mark_named(editor, elf_symbol_at(&file->symbols, i).name_offset);
  for (size_t i = 0; i < file->versions.count; i++)
    mark_named(editor, file->versions.items[i].need.name_offset);

  struct elf_version_chain definitions =
      elf_dynamic_version_chain(&file->elf, &file->dynamic, DT_VERDEF, DT_VERDEFNUM);
  size_t budget = definitions.section.size; /* Damaged definitions may share one long chain. */
  for (struct elf_version_definition definition;
       elf_next_version_definition(&definitions, &definition);)
    for (struct elf_version_name name; budget && elf_next_version_name(&definition.names, &name);
         budget--)
      mark_named(editor, name.name_offset);
}

/* Erases the string at OFFSET, up to any tail that is still named. A tail of another one stays. */
static void erase(struct string_editor *editor, uint64_t offset) {
  uint8_t *bytes = editor->table.data;
  if (offset == 0 || offset >= editor->old_size || bytes[offset - 1])
    return;
  for (; offset < editor->old_size && bytes[offset] && !editor->is_named[offset]; offset++)
    bytes[offset] = 0;
}

static void erase_old_strings(struct string_editor *editor, const struct linked_file *file) {
  for (size_t i = 0; i < file->dynamic.count; i++) {
    struct elf_dynamic_entry entry = elf_dynamic_at(&file->dynamic, i);
    if (elf_dynamic_tag_is_string(entry.tag))
      erase(editor, entry.value);
  }
  struct buffer *table = &editor->table;
  while (table->size > editor->last_named + 1 && !table->data[table->size - 1] &&
         !table->data[table->size - 2])
    table->size--;
}

/* The first SIZE bytes that follow the end of a string and are free, or else the table's end. */
static size_t find_room(const struct string_editor *editor, size_t size) {
  const uint8_t *bytes = editor->table.data;
  size_t end = min_u64(editor->table.size, editor->old_size);
  for (size_t start = 0; start < end;) {
    start += strnlen((const char *)bytes + start, end - start) + 1;
    size_t free_size = 0;
    while (free_size < size && start + free_size < end && !bytes[start + free_size] &&
           !editor->is_named[start + free_size])
      free_size++;
    if (free_size == size)
      return start;
    start += free_size;
  }
  return editor->table.size;
}

static uint64_t add_string(struct string_editor *editor, const char *text) {
  struct name_entry *entry = name_map_insert(&editor->added, string_of(text));
  if (entry->number || !text[0])
    return entry->number;
  size_t size = strlen(text) + 1;
  entry->number = find_room(editor, size);
  if (entry->number == editor->table.size)
    buffer_extend(&editor->table, size);
  memcpy(editor->table.data + entry->number, text, size);
  return entry->number;
}

struct dynamic_strings VECTOR(struct dynamic_string *);

static struct dynamic_strings list_strings(const struct linked_file *file) {
  struct dynamic_strings strings = {0};
  for (size_t i = 0; i < file->entries.count; i++)
    if (file->entries.items[i].string.text)
      VECTOR_PUSH(&strings, &file->entries.items[i].string);
  for (size_t i = 0; i < file->versions.count; i++)
    VECTOR_PUSH(&strings, &file->versions.items[i].library);
  return strings;
}

/* Strings that lie after the last fixed name are all placed again, so that no gaps build up there.
   That is spared if nothing new has to be placed. */
static void mark_kept_strings(struct string_editor *editor, struct dynamic_strings strings) {
  bool has_new = false;
  for (size_t i = 0; i < strings.count; i++)
    has_new |= strings.items[i]->offset == STRING_NOT_PLACED;
  uint64_t last_fixed = editor->last_named;
  for (size_t i = 0; i < strings.count; i++) {
    if (has_new && strings.items[i]->offset > last_fixed)
      strings.items[i]->offset = STRING_NOT_PLACED;
    mark_named(editor, strings.items[i]->offset);
  }
}

void place_strings(struct linked_file *file) {
  struct span old = file->dynamic.strings;
  struct string_editor editor = {.old_size = old.size,
                                 .is_named = allocate_zeroed(old.size + 1, sizeof(bool))};
  buffer_append(&editor.table, old.data, old.size);
  buffer_append_byte(&editor.table, 0); /* In case a damaged table lacks its last one. */
  struct dynamic_strings strings = list_strings(file);
  mark_fixed_names(&editor, file);
  mark_kept_strings(&editor, strings);
  erase_old_strings(&editor, file);
  for (size_t i = 0; i < strings.count; i++)
    if (strings.items[i]->offset == STRING_NOT_PLACED)
      strings.items[i]->offset = add_string(&editor, strings.items[i]->text);
  file->strings = editor.table;
  VECTOR_RELEASE(&strings);
  name_map_release(&editor.added);
  free(editor.is_named);
}

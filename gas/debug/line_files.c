/* The line table's files and folders. */
#include "bfdlite/dwarf/constants.h"
#include "gas/debug/line_table.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"

#include <unistd.h>

enum { FILE_NUMBER_LIMIT = 1 << 20, CHECKSUM_SIZE = 16 };

const char *with_prefix_mapped(struct assembler *as, const char *path) {
  for (size_t i = options.prefix_maps.count; i-- > 0;) {
    const char *map = options.prefix_maps.items[i];
    size_t length = strcspn(map, "=");
    if (strncmp(path, map, length) == 0)
      return arena_printf(&as->arena, "%s%s", map + length + 1, path + length);
  }
  return path;
}

/* The shell's name for it is kept, symbolic links and all, as compilers keep it. */
const char *compilation_folder(struct assembler *as) {
  char *path = get_current_dir_name();
  const char *copy = arena_copy_string(&as->arena, string_of(path ? path : "."));
  free(path);
  return copy;
}

static uint32_t folder_number(struct assembler *as, struct string folder) {
  struct line_table *table = as->lines;
  if (table->folders.count == 0)
    VECTOR_PUSH(&table->folders, NULL);
  folder.length -= folder.length && folder.data[folder.length - 1] == '/';
  if (folder.length == 0)
    return 0;
  folder.data = arena_copy_string(&as->arena, folder);
  struct name_entry *entry = name_map_insert(&table->folder_numbers, folder);
  if (!entry->number) {
    VECTOR_PUSH(&table->folders, folder.data);
    entry->number = table->folders.count;
  }
  return (uint32_t)entry->number - 1;
}

static void name_first_folder(struct assembler *as, const char *folder) {
  struct line_table *table = as->lines;
  folder_number(as, string_of(""));
  if (table->folders.items[0])
    return;
  table->folders.items[0] = folder;
  struct name_entry *entry = name_map_insert(&table->folder_numbers, string_of(folder));
  entry->number = 1;
}

static struct line_file split_path(struct assembler *as, const char *path) {
  const char *name = path_base_name(path);
  if (name == path + 1)
    name = path;
  return (struct line_file){.name = name, .folder = folder_number(as, string_between(path, name))};
}

static struct line_file *file_slot(struct line_table *table, size_t number) {
  while (table->files.count <= number)
    VECTOR_PUSH(&table->files, (struct line_file){0});
  return &table->files.items[number];
}

uint32_t source_file_number(struct assembler *as, struct string path) {
  struct line_table *table = as->lines;
  struct name_entry *entry = name_map_insert(&table->source_numbers, path);
  if (!entry->number) {
    entry->number = table->files.count ? table->files.count : 1;
    *file_slot(table, entry->number) = split_path(as, arena_copy_string(&as->arena, path));
  }
  return (uint32_t)entry->number;
}

/* A source that numbers its files has its own line table, which -g then leaves alone. */
static void stop_describing_source(struct assembler *as) {
  for (size_t i = 0; i < as->lines->sections.count; i++) {
    struct section *section = as->lines->sections.items[i];
    section->has_line_rows = false;
    for (struct subsection *part = section->subsections; part; part = part->next)
      part->lines = NULL;
  }
  line_table_init(as);
  as->wants_line_row = as->lines->describes_source = false;
}

static bool parse_checksum(struct assembler *as, struct line_file *file) {
  struct expression sum;
  if (!parse_expression(as, &sum))
    return false;
  file->has_checksum = true;
  file->checksum_high = sum.kind == EXPRESSION_WIDE ? as->expressions.wide.words[1] : 0;
  file->checksum_low = (uint64_t)sum.addend;
  return sum.kind <= EXPRESSION_WIDE || REJECT(as, "md5 value too small or not a constant");
}

/* ["FOLDER"] "NAME" [md5 SUM] */
static bool parse_file(struct assembler *as, bool is_first, struct line_file *file) {
  struct string folder = {0};
  struct string path;
  if (!expect_string(as, &path))
    return false;
  if (peek(as) == '"') {
    folder = path;
    if (!expect_string(as, &path))
      return false;
  }
  if (is_first)
    name_first_folder(as, folder.length ? folder.data : compilation_folder(as));
  if (folder.data && !is_first)
    *file = (struct line_file){.name = path.data, .folder = folder_number(as, folder)};
  else
    *file = split_path(as, path.data);
  /* As in GNU as, the main file's folder has an entry of its own even if it is the first one. */
  if (is_first && file->folder == 0 && file->name != path.data) {
    file->folder = (uint32_t)as->lines->folders.count;
    const char *first = as->lines->folders.items[0];
    VECTOR_PUSH(&as->lines->folders, first);
  }
  return !take_keyword(as, "md5") || parse_checksum(as, file);
}

static void read_numbered_file(struct assembler *as) {
  int64_t number;
  if (!parse_constant(as, &number))
    return;
  if (number < 0 || number > FILE_NUMBER_LIMIT) {
    error_in_statement(as, "a file's number is from 0 to the limit of %d", FILE_NUMBER_LIMIT);
    return;
  }
  if (as->lines->describes_source)
    stop_describing_source(as);
  if (number == 0)
    as->lines->version = 5;
  struct line_file file;
  if (!parse_file(as, number == 0, &file))
    return;
  struct line_file *slot = file_slot(as->lines, (size_t)number);
  if (slot->name && (slot->folder != file.folder || !same_text(slot->name, file.name)))
    error_in_statement(as, "file table slot %lld is already occupied by a different file",
                       (long long)number);
  else
    *slot = file;
}

void directive_file(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (peek(as) != '"') {
    read_numbered_file(as);
  } else if (expect_string(as, &name)) {
    struct symbol *symbol = symbol_new(as, name);
    symbol->kind = SYMBOL_CONSTANT;
    symbol->type = STT_FILE;
    symbol_list(as, symbol);
  }
}

struct section *debug_string_section(struct assembler *as, const char *name) {
  struct section *strings = section_named(as, name, SHT_PROGBITS, 0);
  strings->flags |= SHF_MERGE | SHF_STRINGS;
  strings->entry_size = 1;
  return strings;
}

uint64_t add_debug_string(struct assembler *as, struct section *strings, struct string text) {
  struct subsection *home = as->subsection;
  section_append_to(as, strings);
  uint64_t offset = current_address(as);
  emit_string(as, text);
  subsection_enter(as, home);
  return offset;
}

static void emit_old_tables(struct assembler *as) {
  const struct line_table *table = as->lines;
  for (size_t i = 1; i < table->folders.count; i++)
    emit_string(as, string_of(with_prefix_mapped(as, table->folders.items[i])));
  emit_byte(as, 0);
  for (size_t i = 1; i < table->files.count; i++) {
    emit_string(as, string_of(table->files.items[i].name));
    emit_uleb(as, table->files.items[i].folder);
    emit_uint(as, 0, 2); /* No time and no size. */
  }
  emit_byte(as, 0);
}

static void emit_folder_table(struct assembler *as, struct section *strings) {
  static const uint8_t format[] = {1, DW_LNCT_path, DW_FORM_line_strp};
  const struct string_list *folders = &as->lines->folders;
  emit_bytes(as, format, sizeof format);
  emit_uleb(as, folders->count);
  for (size_t i = 0; i < folders->count; i++) {
    const char *folder = folders->items[i] ? folders->items[i] : compilation_folder(as);
    uint64_t offset = add_debug_string(as, strings, string_of(with_prefix_mapped(as, folder)));
    emit_section_offset(as, strings, offset, 4);
  }
}

static void emit_file_table(struct assembler *as, struct section *strings) {
  static const uint8_t columns[] = {DW_LNCT_path,  DW_FORM_line_strp, DW_LNCT_directory_index,
                                    DW_FORM_udata, DW_LNCT_MD5,       DW_FORM_data16};
  const struct line_table *table = as->lines;
  bool has_checksums = false;
  for (size_t i = 0; i < table->files.count; i++)
    has_checksums |= table->files.items[i].has_checksum;
  emit_byte(as, 2 + has_checksums);
  emit_bytes(as, columns, 2 * (2 + has_checksums));
  emit_uleb(as, table->files.count);
  uint64_t name_offset = 0;
  for (size_t i = 0; i < table->files.count; i++) {
    const struct line_file *file = &table->files.items[i];
    if (i == 0 || file->name != file[-1].name)
      name_offset = add_debug_string(as, strings, string_of(file->name));
    emit_section_offset(as, strings, name_offset, 4);
    emit_uleb(as, file->folder);
    if (has_checksums)
      emit_wide(as, file->checksum_high, file->checksum_low, CHECKSUM_SIZE);
  }
}

/* Every slot must have a file. Only the first may be left to copy the next. */
static void fill_gaps(struct assembler *as) {
  struct line_table *table = as->lines;
  size_t gap = 0;
  for (size_t i = table->files.count; i-- > 0;) {
    if (table->files.items[i].name)
      continue;
    gap = i ? i : gap;
    table->files.items[i] = table->files.items[i + 1];
  }
  if (gap)
    error_at(as, NO_LOCATION, "unassigned file number %zu", gap);
}

void emit_file_tables(struct assembler *as) {
  const struct line_table *table = as->lines;
  fill_gaps(as);
  if (table->version < 5) {
    emit_old_tables(as);
    return;
  }
  struct section *strings = debug_string_section(as, ".debug_line_str");
  emit_folder_table(as, strings);
  emit_file_table(as, strings);
}

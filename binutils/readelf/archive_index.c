/* --archive-index, and the titles of an archive's members. */
#include "binutils/readelf/text.h"
#include "support/diagnostics.h"

const char *member_title(const struct archive *archive, uint64_t offset, struct arena *arena) {
  struct archive_member member;
  if (!archive_member_at(archive, offset, &member, NULL))
    return arena_printf(arena, "%s(<corrupt>)", archive->path);
  struct string name = member.name;
  if (!archive->is_thin)
    return arena_printf(arena, "%s(%.*s)", archive->path, STRING_ARGUMENTS(name));
  if (!member.nested_offset || !archive_load_member(archive, &member, arena, NULL))
    return arena_printf(arena, "%s[%.*s]", archive->path, STRING_ARGUMENTS(name));
  const char *title = arena_printf(arena, "%s[%s(%.*s)]", archive->path, member.path,
                                   STRING_ARGUMENTS(member.name));
  archive_unload_member(&member);
  return title;
}

static void write_index_text(const struct archive *archive, const struct archive_index *index,
                             struct arena *arena, struct writer *out) {
  size_t word_size = archive->index_kind == ARCHIVE_INDEX_64 ? 8 : 4;
  write_text(out, "Index of archive ");
  write_visible_name(out, archive->path);
  write_format(out, ": (%zu entries, 0x%zx bytes in the symbol table)\n", index->count,
               archive->index.size - (index->count + 1) * word_size);
  for (size_t i = 0; i < index->count; i++) {
    const struct archive_symbol *symbol = &index->symbols[i];
    if (i == 0 || symbol->member_offset != symbol[-1].member_offset) {
      write_text(out, "Contents of binary ");
      write_visible_name(out, member_title(archive, symbol->member_offset, arena));
      write_text(out, " at offset ");
      write_prefixed_hex(out, symbol->member_offset);
      write_char(out, '\n');
    }
    write_char(out, '\t');
    write_printable(out, symbol->name);
    write_char(out, '\n');
  }
}

static void write_index_json(const struct archive *archive, const struct archive_index *index,
                             struct writer *out) {
  struct json json = {.out = out};
  json_begin_object(&json, NULL);
  json_text(&json, "file", archive->path);
  json_begin_array(&json, "index");
  for (size_t i = 0; i < index->count; i++) {
    struct archive_member member;
    json_begin_object(&json, NULL);
    json_string(&json, "name", index->symbols[i].name);
    if (archive_member_at(archive, index->symbols[i].member_offset, &member, NULL))
      json_string(&json, "member", member.name);
    json_number(&json, "offset", index->symbols[i].member_offset);
    json_end_object(&json);
  }
  json_end_array(&json);
  json_end_line(&json);
}

void show_archive_index(const struct archive *archive, struct writer *out) {
  struct arena arena = {0};
  struct archive_index index;
  struct error error;
  if (!archive_read_index(archive, &arena, &index, &error)) {
    report_error("%s: %s", archive->path, error.message);
  } else if (options.json) {
    write_index_json(archive, &index, out);
  } else if (archive->index_kind == ARCHIVE_INDEX_NONE) {
    write_visible_name(out, archive->path);
    write_text(out, " has no archive index\n");
  } else {
    write_index_text(archive, &index, &arena, out);
  }
  arena_release(&arena);
}

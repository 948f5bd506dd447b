/* Finding the DLLs that an import library is for. */
#include "binutils/dlltool/dlltool.h"

#include "bfdlite/archive/archive.h"
#include "bfdlite/coff/import.h"

struct identifier {
  struct string_list *names;
  struct name_map seen;
  struct arena *arena;
};

static void note_name(struct identifier *identifier, struct string name) {
  if (name.length == 0 || name_map_find(&identifier->seen, name))
    return;
  name_map_insert(&identifier->seen, name);
  VECTOR_PUSH(identifier->names, arena_copy_string(identifier->arena, name));
}

/* In the long form, a stub's .idata$7 has a relocation, and the tail's has the name. */
static bool identify_member(void *context, struct span bytes, struct error *error) {
  if (coff_is_import(bytes)) {
    struct coff_import import;
    if (!coff_read_import(&import, bytes, error))
      return false;
    note_name(context, string_of(import.library));
    return true;
  }
  struct coff_file file;
  if (!coff_is_recognised(bytes))
    return true;
  if (!coff_open(&file, bytes, error))
    return false;
  for (uint32_t i = 0; i < file.section_count; i++) {
    struct coff_section section = coff_section_at(&file, i);
    struct span contents;
    if (string_is(section.name, ".idata$7") && !section.relocation_count && section.offset &&
        span_slice(bytes, section.offset, section.file_size, &contents))
      note_name(context, string_in_field(contents.data, contents.size));
  }
  return true;
}

bool identify_libraries(const char *path, struct span bytes, struct string_list *names,
                        struct arena *arena, struct error *error) {
  if (!archive_has_magic(bytes))
    return FAIL(error, "it is not a library");
  struct identifier identifier = {names, .arena = arena};
  bool is_sound = visit_members(path, bytes, identify_member, &identifier, error);
  name_map_release(&identifier.seen);
  return is_sound && (names->count || FAIL(error, "it is not an import library: it names no DLL"));
}

/* Reading an archive into a list of members. */
#include "binutils/ar/library.h"

#include "support/bits.h"
#include "support/diagnostics.h"

#include <errno.h>

void library_start(struct library *library, const char *path, const struct ar_settings *settings) {
  *library = (struct library){
      .settings = settings, .path = path, .is_thin = settings->is_thin, .round = 1};
  library->ends.next = library->ends.previous = &library->ends;
}

void library_close(struct library *library) {
  input_close(&library->file);
  for (size_t i = 0; i < library->saved_files.count; i++)
    input_close(&library->saved_files.items[i]);
  VECTOR_RELEASE(&library->saved_files);
  for (size_t key = 0; key < KEY_COUNT; key++)
    name_map_release(&library->indexes[key]);
  arena_release(&library->arena);
}

void library_insert_before(struct library *library, struct member *place, struct member *member) {
  member->is_removed = false;
  member->next = place;
  member->previous = place->previous;
  member->previous->next = place->previous = member;
  library->is_changed = true;
  library_index_member(library, member);
}

struct member *library_copy_member(struct library *library, const struct member *member) {
  return arena_copy(&library->arena, member, sizeof *member);
}

void library_remove(struct library *library, struct member *member) {
  member->previous->next = member->next;
  member->next->previous = member->previous;
  member->is_removed = library->is_changed = true;
}

/* A thin member's file is left alone until it is needed, so one that is lost can be deleted. */
static bool adopt(struct library *library, const struct archive *archive,
                  struct archive_member stored, struct error *error) {
  struct member *member = ARENA_NEW(&library->arena, struct member);
  member->attributes = archive_member_attributes(&stored);
  member->size = stored.size;
  if (archive->is_thin && !stored.nested_offset) {
    member->is_external = true;
    member->name = member->path = archive_member_path(archive, &stored, &library->arena);
  } else {
    if (!archive_load_member(archive, &stored, &library->arena, error))
      return false;
    member->name = arena_copy_string(&library->arena, stored.name);
    member->bytes = stored.bytes;
    member->path = archive->is_thin ? stored.path : archive->path;
    member->nested_offset = archive->is_thin ? stored.nested_offset : stored.offset;
    member->contents_offset = stored.contents_offset;
  }
  library_insert_before(library, &library->ends, member);
  return true;
}

static bool read_members(struct library *library, struct error *error) {
  struct archive archive;
  if (!input_open_regular(&library->file, library->path, error) ||
      !archive_open(&archive, library->path, library->file.bytes, error))
    return false;
  library->is_thin = archive.is_thin;
  struct archive_member stored = {.next_offset = archive.first_offset};
  while (!archive_ends_at(&archive, stored.next_offset))
    if (!archive_member_at(&archive, stored.next_offset, &stored, error) ||
        !adopt(library, &archive, stored, error))
      return false;
  return true;
}

bool library_open(struct library *library, const char *path, const struct ar_settings *settings) {
  library_start(library, path, settings);
  struct error error;
  bool opened = read_members(library, &error);
  library->is_changed = false;
  if (!opened)
    report_error("%s: %s", path, error.message);
  return opened;
}

struct string name_for_file(const struct ar_settings *settings, const char *path) {
  struct string name = string_of(settings->uses_full_paths ? path : path_base_name(path));
  if (settings->truncates_names)
    name.length = min_u64(name.length, ARCHIVE_SHORT_NAME_LIMIT);
  return name;
}

struct member *library_member_from_file(struct library *library, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) {
    report_error("%s: %s", path, strerror(errno));
    return NULL;
  }
  struct member *member = ARENA_NEW(&library->arena, struct member);
  const struct ar_settings *settings = library->settings;
  *member = (struct member){
      .name = library->is_thin ? path
                               : arena_copy_string(&library->arena, name_for_file(settings, path)),
      .attributes = ARCHIVE_FIXED_ATTRIBUTES,
      .size = (uint64_t)status.st_size,
      .is_external = true,
      .is_known_to_be_regular = S_ISREG(status.st_mode),
      .path = path,
  };
  if (settings->keeps_attributes)
    member->attributes =
        (struct archive_attributes){status.st_mtime, status.st_uid, status.st_gid, status.st_mode};
  return member;
}

bool member_open(const struct member *member, struct input_file *file, struct span *bytes,
                 struct error *error) {
  *file = (struct input_file){0};
  *bytes = member->bytes;
  if (!member->is_external)
    return true;
  if (!(member->is_known_to_be_regular ? input_open : input_open_regular)(file, member->path,
                                                                          error))
    return false;
  *bytes = file->bytes;
  return true;
}

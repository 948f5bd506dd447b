/* The search for separate debug files. */
#include "bfdlite/dwarf/links.h"

#include "bfdlite/elf/notes.h"
#include "support/bits.h"
#include "support/compress/crc32.h"
#include "support/writer.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

enum { CHECKSUM_SIZE = 4 };

/* Where a linked file may be: ROOT, then perhaps the linking file's folder, then SUBFOLDER. */
static const struct search_place {
  const char *root;
  bool has_folder;
  const char *subfolder;
} search_places[] = {
    {"", false, ""},
    {"", false, ".debug/"},
    {"", true, ""},
    {"", true, ".debug/"},
    {SYSTEM_DEBUG_FOLDER, true, ""},
    {SYSTEM_DEBUG_FOLDER "/usr", true, ""},
    {SYSTEM_DEBUG_FOLDER "/", false, ""},
};

/* What tells the right file from another of the same name. */
struct proof {
  enum { ANY_FILE, BY_CHECKSUM, BY_BUILD_ID } kind;
  uint32_t checksum;
  struct span id;
};

static struct span build_id_of(const struct dwarf_file *file) {
  return file->object.elf ? elf_build_id(file->object.elf) : (struct span){0};
}

static bool is_proven(const struct dwarf_file *file, struct proof proof) {
  if (proof.kind == BY_CHECKSUM)
    return crc32_of(file->object.bytes) == proof.checksum;
  struct span id = build_id_of(file);
  return proof.kind == ANY_FILE || !id.size || span_starts_with(proof.id, id.data, id.size);
}

static struct dwarf_file *open_if_proven(const char *path, struct proof proof) {
  struct dwarf_file *file = dwarf_file_open_path(path);
  if (!file || is_proven(file, proof))
    return file;
  dwarf_file_close(file);
  return NULL;
}

static struct dwarf_file *search(const struct dwarf_file *from, const char *name,
                                 struct proof proof) {
  if (name[0] == '/' || !name[0])
    return open_if_proven(name, proof);
  char *real_path = realpath(from->path, NULL);
  struct string folder = path_folder(real_path ? real_path : from->path);
  struct writer path = {0};
  struct dwarf_file *found = NULL;
  for (size_t i = 0; !found && i < COUNT_OF(search_places); i++) {
    const struct search_place *place = &search_places[i];
    writer_clear(&path);
    write_format(&path, "%s%.*s%s%s", place->root, place->has_folder ? (int)folder.length : 0,
                 folder.data, place->subfolder, name);
    found = open_if_proven(writer_c_string(&path), proof);
  }
  writer_release(&path);
  free(real_path);
  return found;
}

/* Opens FOLDER, SUBFOLDER, then ID in hex and NAME. SEPARATOR follows the first byte of the id. */
static struct dwarf_file *open_by_id(const char *folder, const char *subfolder, struct span id,
                                     const char *separator, const char *name) {
  if (id.size < 2)
    return NULL;
  struct writer path = {0};
  write_format(&path, "%s%s/%02x%s", folder, subfolder, id.data[0], separator);
  for (size_t i = 1; i < id.size; i++)
    write_hex_zeros(&path, id.data[i], 2);
  write_text(&path, name);
  struct dwarf_file *found =
      open_if_proven(writer_c_string(&path), (struct proof){BY_BUILD_ID, .id = id});
  writer_release(&path);
  return found;
}

/* Looks where debuginfod's clients, such as gdb, keep what they have fetched. */
static struct dwarf_file *open_cached(struct span id, const char *name) {
  static const struct {
    const char *variable, *subfolder;
  } caches[] = {
      {"DEBUGINFOD_CACHE_PATH", ""},
      {"HOME", "/.debuginfod_client_cache"},
      {"XDG_CACHE_HOME", "/debuginfod_client"},
      {"HOME", "/.cache/debuginfod_client"},
  };
  struct dwarf_file *found = NULL;
  for (size_t i = 0; !found && i < COUNT_OF(caches); i++) {
    const char *folder = getenv(caches[i].variable);
    if (folder && folder[0])
      found = open_by_id(folder, caches[i].subfolder, id, "", name);
  }
  return found;
}

struct dwarf_file *dwarf_find_debug_file(struct span build_id) {
  struct dwarf_file *found = open_by_id(SYSTEM_DEBUG_FOLDER, "/.build-id", build_id, "/", ".debug");
  return found ? found : open_cached(build_id, "/debuginfo");
}

struct dwarf_file *dwarf_find_cached_program(struct span build_id) {
  return open_cached(build_id, "/executable");
}

struct dwarf_file *dwarf_follow_build_id(const struct dwarf_file *file) {
  return dwarf_find_debug_file(build_id_of(file));
}

static struct cursor link_contents(struct dwarf_file *file, const char *section_name) {
  const struct object_section *header = object_find_section(&file->object, section_name);
  return dwarf_cursor_at(file, dwarf_load(file, header)->bytes, 0);
}

struct dwarf_file *dwarf_follow_debug_link(struct dwarf_file *file) {
  struct cursor link = link_contents(file, ".gnu_debuglink");
  const char *name = cursor_string(&link);
  size_t name_size = strlen(name) + 1;
  cursor_take(&link, align_up(name_size, CHECKSUM_SIZE) - name_size);
  uint32_t checksum = cursor_u32(&link);
  return link.failed ? NULL : search(file, name, (struct proof){BY_CHECKSUM, .checksum = checksum});
}

struct dwarf_file *dwarf_follow_alternate_link(struct dwarf_file *file) {
  struct cursor link = link_contents(file, ".gnu_debugaltlink");
  const char *name = cursor_string(&link);
  struct span id = cursor_span(&link, cursor_remaining(&link));
  if (link.failed)
    return NULL;
  struct dwarf_file *found = search(file, name, (struct proof){BY_BUILD_ID, .id = id});
  return found ? found : dwarf_find_debug_file(id);
}

struct dwarf_file *dwarf_follow_supplement_link(struct dwarf_file *file) {
  struct cursor link = link_contents(file, ".debug_sup");
  cursor_u16(&link); /* The version. */
  bool is_supplement = cursor_u8(&link);
  const char *name = cursor_string(&link);
  return link.failed || is_supplement ? NULL : search(file, name, (struct proof){.kind = ANY_FILE});
}

struct dwarf_file *dwarf_follow_skeleton(const struct dwarf_file *file,
                                         const struct dwarf_unit *skeleton) {
  const char *name = dwarf_string(skeleton, skeleton->split_name);
  const char *folder = dwarf_string(skeleton, skeleton->folder);
  if (!name)
    return NULL;
  struct writer path = {0};
  if (folder && name[0] != '/')
    write_format(&path, "%s/", folder);
  write_text(&path, name);
  struct dwarf_file *found = dwarf_file_open_path(writer_c_string(&path));
  writer_release(&path);
  return found ? found : search(file, path_base_name(name), (struct proof){.kind = ANY_FILE});
}

struct dwarf_file *dwarf_find_package(const struct dwarf_file *file) {
  struct writer path = {0};
  write_format(&path, "%s.dwp", file->path);
  struct dwarf_file *found = dwarf_file_open_path(writer_c_string(&path));
  writer_release(&path);
  return found;
}

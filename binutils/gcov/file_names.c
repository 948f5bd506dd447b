#include "binutils/gcov/file_names.h"

#include "binutils/gcov/settings.h"
#include "support/digest/digest.h"
#include "support/input_search.h"
#include "support/links.h"
#include "support/writer.h"

static const char *keep_text(struct arena *arena, struct writer *text) {
  const char *kept = arena_copy_string(arena, writer_text(text));
  writer_release(text);
  return kept;
}

/* Takes the last part off FOLDER, if that is what a ".." after it means. It may not be, if that
   part is a symbolic link. */
static bool leave_folder(struct arena *arena, struct writer *folder) {
  const char *path = writer_c_string(folder);
  const char *last = path_base_name(path);
  struct stat above;
  struct stat holder;
  if (!*last || same_text(last, "..") ||
      !stat_if_present(arena_printf(arena, "%s/..", path), &above) ||
      !stat_if_present(arena_printf(arena, "%.*s.", STRING_ARGUMENTS(path_folder(path))),
                       &holder) ||
      !is_same_file(&above, &holder))
    return false;
  size_t kept = (size_t)(last - path);
  writer_commit(folder, folder->start + (kept > 1 ? kept - 1 : kept));
  return true;
}

const char *canonical_path(struct arena *arena, struct string path) {
  struct writer result = {0};
  if (string_starts_with(path, "/"))
    write_char(&result, '/');
  for (struct string part; string_next_field(&path, '/', &part);) {
    if (part.length == 0 || string_is(part, ".") ||
        (string_is(part, "..") && leave_folder(arena, &result)))
      continue;
    if (writer_text(&result).length && result.pos[-1] != '/')
      write_char(&result, '/');
    write_string(&result, part);
  }
  return keep_text(arena, &result);
}

const char *without_source_prefix(const char *path) {
  const char *prefix = settings.source_prefix;
  if (!prefix || !*prefix || !starts_with(path, prefix) || path[strlen(prefix)] != '/')
    return path;
  return path + strlen(prefix) + 1;
}

static struct string without_extension(const char *path) {
  const char *dot = strrchr(path_base_name(path), '.');
  return dot ? string_between(path, dot) : string_of(path);
}

const char *input_path(struct arena *arena, const char *argument, const char *extension) {
  const char *object = settings.object_path;
  struct stat status;
  if (!object || !*object)
    object = argument;
  else if (stat_if_present(object, &status) && S_ISDIR(status.st_mode))
    object = arena_printf(arena, "%s%s%s", object, ends_with(object, "/") ? "" : "/",
                          path_base_name(argument));
  return arena_printf(arena, "%.*s%s", STRING_ARGUMENTS(without_extension(object)), extension);
}

/* A whole path as one name: '#' stands for a slash and '^' for "..". */
static void write_flattened(struct writer *out, struct string path) {
  const char *end = path.data + path.length;
  for (struct string part; string_next_field(&path, '/', &part);) {
    write_string(out, string_is(part, "..") ? string_of("^") : part);
    if (part.data + part.length < end)
      write_char(out, '#');
  }
}

static void write_name(struct writer *out, const char *path) {
  if (settings.preserves_paths)
    write_flattened(out, string_of(path));
  else
    write_text(out, path_base_name(path));
}

static void write_hash(struct writer *out, const char *path) {
  uint8_t digest[MD5_SIZE];
  md5((struct span){(const uint8_t *)path, strlen(path)}, digest);
  write_text(out, "##");
  for (size_t i = 0; i < MD5_SIZE; i++)
    write_hex_zeros(out, digest[i], 2);
}

const char *listing_path(struct arena *arena, const char *argument, const char *source) {
  struct writer name = {0};
  if (settings.long_names && !settings.hashes_names && !same_text(argument, source)) {
    write_name(&name, argument);
    write_text(&name, "##");
  }
  write_name(&name, source);
  if (settings.hashes_names)
    write_hash(&name, source);
  write_text(&name, ".gcov");
  return keep_text(arena, &name);
}

const char *json_path(struct arena *arena, const char *argument) {
  struct writer name = {0};
  write_string(&name, without_extension(path_base_name(argument)));
  if (settings.hashes_names) {
    write_hash(&name, argument);
  } else if (settings.preserves_paths && strchr(argument, '/')) {
    write_text(&name, "##");
    write_flattened(&name, without_extension(argument));
  }
  write_text(&name, ".gcov.json.gz");
  return keep_text(arena, &name);
}

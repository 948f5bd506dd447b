/* Finds, enters and leaves files. */
#include "cc/preprocess/internal.h"
#include "support/diagnostics.h"
#include "support/input_file.h"

#include <errno.h>

struct found_header {
  struct header *header;
  const char *path;
  size_t next_folder;
  bool is_system;
};

static struct header *read_header(struct preprocessor *preprocessor, const char *path,
                                  struct error *error) {
  struct unit *unit = preprocessor->unit;
  struct input_file file;
  struct string text;
  if (!text_input_open(&file, path, &text, error))
    return NULL;
  /* One file may be reached by several paths, and #pragma once holds for all of them. */
  uint64_t identity[] = {file.status.st_dev, file.status.st_ino};
  struct string key = {arena_copy(&unit->arena, identity, sizeof identity), sizeof identity};
  struct name_entry *entry = name_map_insert(&preprocessor->headers_by_inode, key);
  if (!entry->pointer) {
    struct header *header = ARENA_NEW(&unit->arena, struct header);
    header->content = prepare_text(unit, text);
    entry->pointer = header;
  }
  return entry->pointer;
}

static bool try_folder(struct preprocessor *preprocessor, struct string folder,
                       const struct header_name *name, struct found_header *found) {
  const char *slash = folder.length && folder.data[folder.length - 1] != '/' ? "/" : "";
  found->path = arena_printf(&preprocessor->unit->arena, "%.*s%s%s", STRING_ARGUMENTS(folder),
                             slash, name->path);
  size_t known = preprocessor->headers_by_path.count;
  struct name_entry *entry =
      name_map_insert(&preprocessor->headers_by_path, string_of(found->path));
  if (preprocessor->headers_by_path.count > known) {
    struct error error;
    struct stat status;
    bool exists =
        stat(found->path, &status) == 0 ? !S_ISDIR(status.st_mode) : !input_is_absent(found->path);
    entry->pointer = exists ? read_header(preprocessor, found->path, &error) : NULL;
    if (exists && !entry->pointer)
      fail_at(preprocessor->unit, name->location, "%s: %s", found->path, error.message);
  }
  found->header = entry->pointer;
  return found->header;
}

static bool find_header(struct preprocessor *preprocessor, const struct header_name *name,
                        struct found_header *found) {
  const struct open_file *file = &preprocessor->file;
  *found = (struct found_header){0};
  if (name->path[0] == '/')
    return try_folder(preprocessor, string_of(""), name, found);
  size_t first = name->is_quoted ? 0 : preprocessor->first_angle_folder;
  if (name->is_next && file->next_folder) {
    first = file->next_folder;
  } else if (name->is_quoted && !name->is_next) {
    found->is_system = file->source->is_system;
    if (try_folder(preprocessor, path_folder(file->source->path), name, found))
      return true;
  }
  for (size_t i = first; i < preprocessor->folders.count; i++) {
    const struct search_folder *folder = &preprocessor->folders.items[i];
    found->next_folder = i + 1;
    found->is_system = folder->is_system || file->source->is_system;
    if (try_folder(preprocessor, string_of(folder->path), name, found))
      return true;
  }
  return false;
}

bool header_exists(struct preprocessor *preprocessor, const struct header_name *name) {
  struct found_header found;
  return find_header(preprocessor, name, &found);
}

/* After a macro has given the <, the name is whatever comes before the >. */
static const char *read_expanded_header_name(struct preprocessor *preprocessor) {
  struct writer text = {0};
  struct token token;
  for (preprocess(preprocessor, &token); token.kind != '>'; preprocess(preprocessor, &token)) {
    if (token.kind == TOKEN_END)
      fail_at(preprocessor->unit, token.location, "expected '>' after the file name");
    write_text(&text, token.flags & TOKEN_AFTER_SPACE ? " " : "");
    write_string(&text, token_text(&token));
  }
  const char *path = arena_copy_string(&preprocessor->unit->arena, writer_text(&text));
  writer_release(&text);
  return path;
}

struct header_name read_header_name(struct preprocessor *preprocessor, bool is_next) {
  struct unit *unit = preprocessor->unit;
  struct lexer *lexer = &preprocessor->file.lexer;
  struct header_name name = {.is_next = is_next, .location = lexer_location(lexer)};
  struct string text;
  name.location.offset += *lexer->pos == ' ';
  if (!preprocessor->contexts.count && lex_header_name(lexer, &text)) {
    name.path = arena_copy_string(&unit->arena, text);
    return name;
  }
  struct token token;
  preprocess(preprocessor, &token);
  name.is_quoted = token.kind == TOKEN_STRING && token.text[0] == '"';
  if (name.is_quoted)
    name.path = arena_copy_string(&unit->arena, (struct string){token.text + 1, token.length - 2});
  else if (token.kind == '<')
    name.path = read_expanded_header_name(preprocessor);
  else
    fail_at(unit, token.location, "expected \"FILE\" or <FILE>");
  return name;
}

static void begin_file(struct preprocessor *preprocessor, struct source *source) {
  if (preprocessor->file.source)
    VECTOR_PUSH(&preprocessor->outer_files, preprocessor->file);
  preprocessor->file = (struct open_file){
      .lexer = lexer_over_source(preprocessor->unit, source),
      .source = source,
      .outer_conditions = preprocessor->conditions.count,
  };
}

static void list_header(const struct preprocessor *preprocessor, const char *path) {
  struct writer line = {0};
  for (size_t i = 0; i < preprocessor->outer_files.count; i++)
    write_char(&line, '.');
  write_format(&line, " %s\n", path);
  report_text(SEVERITY_NOTE, writer_text(&line));
  writer_release(&line);
}

void include_header(struct preprocessor *preprocessor, const struct header_name *name) {
  struct unit *unit = preprocessor->unit;
  struct found_header found;
  if (!find_header(preprocessor, name, &found)) {
    if (!unit->settings.tolerates_missing_headers)
      fail_at(unit, name->location, "%s: %s", name->path, strerror(ENOENT));
    VECTOR_PUSH(&preprocessor->dependencies, (struct dependency){name->path, false});
    return;
  }
  struct header *header = found.header;
  if (header->is_once || (header->guard && header->guard->macro))
    return;
  if (preprocessor->outer_files.count >= INCLUDE_DEPTH_LIMIT)
    fail_at(unit, name->location, "#include is nested past the limit of %d", INCLUDE_DEPTH_LIMIT);
  if (!header->is_listed)
    VECTOR_PUSH(&preprocessor->dependencies, (struct dependency){found.path, found.is_system});
  header->is_listed = true;

  print_include_site(preprocessor, name->location);
  struct source *source = add_source(unit, header->content, found.path, name->location);
  source->is_system = found.is_system;
  begin_file(preprocessor, source);
  preprocessor->file.header = header;
  preprocessor->file.next_folder = found.next_folder;
  print_marker(preprocessor, MARKER_ENTER);
  if (unit->settings.lists_headers)
    list_header(preprocessor, found.path);
}

bool leave_file(struct preprocessor *preprocessor) {
  struct open_file *file = &preprocessor->file;
  if (preprocessor->conditions.count > file->outer_conditions)
    fail_at(preprocessor->unit, VECTOR_LAST(&preprocessor->conditions).location,
            "unterminated #if");
  if (!preprocessor->outer_files.count)
    return false;
  if (file->header && file->guard_state == GUARD_CLOSED)
    file->header->guard = file->guard;
  bool was_included = file->header;
  *file = preprocessor->outer_files.items[--preprocessor->outer_files.count];
  print_marker(preprocessor, was_included ? MARKER_RETURN : MARKER_PLAIN);
  return true;
}

static bool is_listed(const struct string_list *folders, const char *path) {
  for (size_t i = 0; i < folders->count; i++)
    if (same_text(folders->items[i], path))
      return true;
  return false;
}

static void add_folders(struct preprocessor *preprocessor, const struct string_list *folders,
                        bool is_system) {
  const struct string_list *system_folders = &preprocessor->unit->settings.system_folders;
  for (size_t i = 0; i < folders->count; i++) {
    struct string_list earlier = {folders->items, i, i};
    const char *path = folders->items[i];
    /* A system folder keeps its place even if -I names it, or #include_next would go astray. */
    if (!is_listed(&earlier, path) && (is_system || !is_listed(system_folders, path)))
      VECTOR_PUSH(&preprocessor->folders, (struct search_folder){path, is_system});
  }
}

static void begin_made_file(struct preprocessor *preprocessor, const char *path,
                            struct writer *text) {
  struct source_text *content = prepare_made_text(preprocessor->unit, writer_text(text));
  begin_file(preprocessor, add_source(preprocessor->unit, content, path, (struct location){0}));
  writer_release(text);
}

/* The options that act as directives become two small files, which are read first. */
static void begin_preamble(struct preprocessor *preprocessor) {
  const struct settings *settings = &preprocessor->unit->settings;
  struct writer text = {0};
  for (size_t i = 0; i < settings->command_line_directives.count; i++)
    write_format(&text, "%s\n", settings->command_line_directives.items[i]);
  if (!settings->is_freestanding)
    write_text(&text, "#if __has_include(<stdc-predef.h>)\n#include <stdc-predef.h>\n#endif\n");
  for (size_t i = 0; i < settings->forced_includes.count; i++)
    write_format(&text, "#include \"%s\"\n", settings->forced_includes.items[i]);
  begin_made_file(preprocessor, "<command-line>", &text);

  text = (struct writer){0};
  write_predefined_macros(settings, &text);
  begin_made_file(preprocessor, "<built-in>", &text);
  print_marker(preprocessor, MARKER_PLAIN);
  define_builtin_macros(preprocessor);
}

void preprocessor_start(struct preprocessor *preprocessor) {
  struct unit *unit = preprocessor->unit;
  const struct settings *settings = &unit->settings;
  add_folders(preprocessor, &settings->quote_folders, false);
  preprocessor->first_angle_folder = preprocessor->folders.count;
  add_folders(preprocessor, &settings->folders, false);
  add_folders(preprocessor, &settings->system_folders, true);
  add_folders(preprocessor, &settings->late_folders, true);

  bool is_standard_input = same_text(unit->path, "-");
  struct error error;
  struct header *header = read_header(preprocessor, is_standard_input ? NULL : unit->path, &error);
  if (!header)
    fail_at(unit, (struct location){0}, "%s: %s", unit->path, error.message);
  if (is_standard_input)
    unit->path = "<stdin>";
  else
    VECTOR_PUSH(&preprocessor->dependencies, (struct dependency){unit->path, false});
  header->is_listed = true;
  begin_file(preprocessor, add_source(unit, header->content, unit->path, (struct location){0}));
  preprocessor->file.header = header;
  print_marker(preprocessor, MARKER_PLAIN);
  if (!settings->is_preprocessed)
    begin_preamble(preprocessor);
}

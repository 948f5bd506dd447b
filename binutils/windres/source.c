/* Decoding a script's files, and staging them for the preprocessor. */
#include "binutils/windres/source.h"

#include "binutils/windres/code_page.h"
#include "binutils/windres/search.h"
#include "support/cursor.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/links.h"
#include "support/name_map.h"
#include "support/writer.h"

#include <ctype.h>

enum { INCLUDE_DEPTH_LIMIT = 200, INCLUDE_LIMIT = 10000, STAGED_SIZE_LIMIT = 1 << 28 };

static void write_marked(struct writer *out, struct cursor units) {
  enum { BYTE_ORDER_MARK = 0xfeff };
  for (bool is_first = true; !cursor_at_end(&units); is_first = false) {
    uint16_t unit = cursor_u16(&units);
    if (unit <= INT8_MAX) {
      write_char(out, (char)(units.failed ? '\n' : unit));
    } else if (unit != BYTE_ORDER_MARK || !is_first) {
      write_char(out, UNICODE_MARK);
      write_hex_zeros(out, unit, UNICODE_MARK_LENGTH - 1);
    }
  }
}

/* Returns false, and writes nothing, for a file that is to be read in a code page. */
static bool write_unicode(struct writer *out, struct span bytes) {
  struct string text = {(const char *)bytes.data, bytes.size};
  bool starts_with_ascii_unit = bytes.size >= 2 && bytes.data[0] && !bytes.data[1];
  bool is_big_endian = span_starts_with(bytes, "\xfe\xff", 2);
  if (is_big_endian || starts_with_ascii_unit || span_starts_with(bytes, "\xff\xfe", 2)) {
    write_marked(out, cursor_over(bytes, is_big_endian));
    return true;
  }
  struct buffer units = {0};
  bool is_utf8 = without_byte_order_mark(text).length < text.length &&
                 append_from_code_page(&units, text, CODE_PAGE_UTF8);
  if (is_utf8)
    write_marked(out, cursor_over(buffer_span(&units), false));
  buffer_release(&units);
  return is_utf8;
}

struct string decode_source(struct arena *arena, struct span bytes, bool *is_marked) {
  struct writer marked = {0};
  *is_marked = write_unicode(&marked, bytes);
  struct string text =
      *is_marked ? writer_text(&marked)
                 : without_byte_order_mark((struct string){(const char *)bytes.data, bytes.size});
  char *copy = arena_copy_string(arena, text);
  for (char *at = copy; (at = strchr(at, '\r')); at++)
    if (at[1] != '\n')
      *at = '\n';
  writer_release(&marked);
  return (struct string){copy, text.length};
}

/* A file that is being staged, and those that include it. */
struct open_file {
  const struct open_file *includer;
  const char *path;
  struct stat status;
  unsigned depth;
};

struct stager {
  struct arena *arena;
  struct writer out;
  struct staged_script script;
  size_t change_count; /* Of the files and names that the preprocessor would not understand. */
  size_t include_count;
  struct name_map plain_files;
};

static void write_line_marker(struct writer *out, const char *path, size_t line) {
  write_format(out, "#line %zu \"", line);
  for (; *path; path++) {
    if (*path == '"' || *path == '\\' || iscntrl((unsigned char)*path))
      write_format(out, "\\%03o", (unsigned char)*path);
    else
      write_char(out, *path);
  }
  write_text(out, "\"\n");
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

/* What follows `#NAME` if LINE is that directive, or else null. */
static const char *directive_operand(struct string line, const char *name) {
  const char *text = skip_blanks(line.data);
  if (*text != '#' || !starts_with(text = skip_blanks(text + 1), name))
    return NULL;
  return skip_blanks(text + strlen(name));
}

/* Whether a block comment is open at the end of LINE. */
static bool ends_in_comment(struct string line, bool in_comment) {
  const char *end = line.data + line.length;
  bool in_string = false;
  for (const char *text = line.data; text < end; text++) {
    if (in_string) {
      in_string = *text != '"';
      text += *text == '\\';
    } else if (text[0] == (in_comment ? '*' : '/') && text[1] == (in_comment ? '/' : '*')) {
      in_comment = !in_comment;
      text++;
    } else if (!in_comment && text[0] == '/' && text[1] == '/') {
      break;
    } else {
      in_string = !in_comment && *text == '"';
    }
  }
  return in_comment;
}

/* MinGW's headers have names in lower case, which scripts often spell as Microsoft does. */
static bool stage_system_include(struct stager *stager, struct string name) {
  char *plain = arena_copy_string(stager->arena, name);
  for (char *letter = plain; *letter; letter++)
    *letter = (char)(*letter == '\\' ? '/' : tolower((unsigned char)*letter));
  if (string_is(name, plain) || strchr(plain, '>'))
    return false;
  stager->change_count++;
  write_format(&stager->out,
               "#if __has_include(<%s>)\n#include <%s>\n#else\n#include <%.*s>\n#endif\n", plain,
               plain, STRING_ARGUMENTS(name));
  return true;
}

static void stage_file(struct stager *stager, const struct open_file *file, struct string text);

/* A file that includes itself must have a guard, which leaves nothing of it the second time. */
static bool is_open(const struct open_file *file) {
  const struct open_file *outer = file->includer;
  while (outer && !is_same_file(&outer->status, &file->status))
    outer = outer->includer;
  return outer;
}

/* Joins the file to the text, and returns whether it or a file that it includes needed that. */
static bool join_file(struct stager *stager, const struct open_file *includer, const char *path) {
  struct input_file input;
  struct error error;
  if (!input_open_regular(&input, path, &error))
    fatal("%s: %s", path, error.message);
  const struct open_file file = {includer, path, input.status, includer->depth + 1};
  stager->script.is_too_large |= file.depth > INCLUDE_DEPTH_LIMIT ||
                                 ++stager->include_count > INCLUDE_LIMIT ||
                                 writer_text(&stager->out).length > STAGED_SIZE_LIMIT;
  size_t changes = stager->change_count;
  bool is_marked = false;
  if (!stager->script.is_too_large && !is_open(&file))
    stage_file(stager, &file, decode_source(stager->arena, input.bytes, &is_marked));
  input_close(&input);
  stager->change_count += is_marked;
  return stager->change_count != changes;
}

/* A file that the preprocessor can read is left to it, and is looked at only once. */
static void stage_project_include(struct stager *stager, const struct open_file *includer,
                                  const char *path) {
  size_t start = writer_text(&stager->out).length;
  if (!name_map_find(&stager->plain_files, string_of(path)) && join_file(stager, includer, path)) {
    VECTOR_PUSH(&stager->script.files, path);
    return;
  }
  name_map_insert(&stager->plain_files, string_of(path));
  writer_commit(&stager->out, stager->out.start + start);
  write_format(&stager->out, "#include \"%s\"\n", path);
}

/* Returns false if the line is no include, or one that the preprocessor can follow by itself. */
static bool stage_include(struct stager *stager, const struct open_file *file, struct string line) {
  const char *operand = directive_operand(line, "include");
  if (!operand || (*operand != '"' && *operand != '<'))
    return false;
  struct string name = {operand + 1, strcspn(operand + 1, "\">\n")};
  struct string folder = path_folder(file->path);
  struct found_file found = {0};
  if (*operand == '"')
    found = find_file(stager->arena, name, folder, folder);
  if (!found.path)
    return stage_system_include(stager, name);
  stager->change_count += !found.is_exact;
  stage_project_include(stager, file, found.path);
  return true;
}

static void stage_file(struct stager *stager, const struct open_file *file, struct string text) {
  struct writer *out = &stager->out;
  bool in_comment = false;
  bool is_guarded = false;
  write_line_marker(out, file->path, 1);
  struct string line;
  for (size_t number = 1; text_next_line(&text, &line); number++) {
    bool is_code = !in_comment;
    const char *pragma = is_code && !is_guarded ? directive_operand(line, "pragma") : NULL;
    in_comment = ends_in_comment(line, in_comment);
    if (pragma && starts_with(pragma, "once")) {
      unsigned long long inode = file->status.st_ino;
      write_format(out, "#ifndef WINDRES_ONCE_%llx\n#define WINDRES_ONCE_%llx\n", inode, inode);
      is_guarded = true;
    } else if (!is_code || !stage_include(stager, file, line)) {
      write_string(out, line);
      write_char(out, '\n');
      continue;
    }
    write_line_marker(out, file->path, number + 1);
    if (in_comment)
      write_text(out, "/*");
  }
  write_text(out, is_guarded ? "\n#endif\n" : "\n");
}

struct staged_script stage_script(struct arena *arena, const char *path, struct string text) {
  struct stager stager = {.arena = arena};
  stage_file(&stager, &(struct open_file){.path = path}, text);
  writer_c_string(&stager.out);
  stager.script.text = writer_text(&stager.out);
  stager.script.is_needed = stager.change_count;
  name_map_release(&stager.plain_files);
  return stager.script;
}

/* The operations that leave the archive as it is: t, p and x. */
#include "binutils/ar/operations.h"

#include "bfdlite/archive/describe.h"
#include "support/diagnostics.h"
#include "support/json.h"
#include "support/output_file.h"
#include "support/program.h"

#include <time.h>

enum { PERMISSION_BITS = 0777 };

typedef void member_visitor(struct library *library, const struct member *member);

static void visit_members(struct library *library, struct string_list operands,
                          member_visitor *visit) {
  for (struct member *member = library_first(library); member && operands.count == 0;
       member = library_after(library, member))
    visit(library, member);
  for (size_t i = 0; i < operands.count; i++) {
    const struct member *member = library_claim(library, operands.items[i]);
    if (member)
      visit(library, member);
    else
      report_error("no entry %s in archive %s", operands.items[i], library->path);
  }
}

void announce(const struct library *library, char action, const char *name) {
  if (!library->settings->is_verbose)
    return;
  struct writer *out = standard_output();
  write_char(out, action);
  write_text(out, " - ");
  write_printable(out, string_of(name));
  write_char(out, '\n');
}

void describe_member(struct writer *out, const struct member *member, bool is_verbose,
                     bool shows_offset) {
  if (is_verbose)
    archive_describe_member(out, member->attributes, member->size);
  write_printable(out, string_of(member->name));
  if (shows_offset && member->contents_offset) {
    write_text(out, " 0x");
    write_hex(out, member->contents_offset);
  }
  write_char(out, '\n');
}

static void describe_as_json(const struct library *library, const struct member *member) {
  struct json json = {.out = standard_output()};
  json_begin_object(&json, NULL);
  json_text(&json, "file", library->path);
  json_text(&json, "member", member->name);
  json_number(&json, "size", member->size);
  if (member->contents_offset)
    json_number(&json, "offset", member->contents_offset);
  json_number(&json, "mode", member->attributes.mode);
  json_number(&json, "owner", member->attributes.owner);
  json_number(&json, "group", member->attributes.group);
  json_signed(&json, "time", member->attributes.time);
  json_end_line(&json);
}

static void list_member(struct library *library, const struct member *member) {
  struct error error;
  struct stat status;
  if (member->is_external && stat(member->path, &status) != 0) {
    error_set_from_errno(&error);
    report_error("%s: %s", member->path, error.message);
  } else if (library->settings->lists_as_json) {
    describe_as_json(library, member);
  } else {
    describe_member(standard_output(), member, library->settings->is_verbose,
                    library->settings->shows_offsets);
  }
}

static void print_member(struct library *library, const struct member *member) {
  struct input_file file;
  struct span bytes;
  struct error error;
  if (!member_open(member, &file, &bytes, &error)) {
    report_error("%s: %s", member->path, error.message);
    return;
  }
  struct writer *out = standard_output();
  if (library->settings->is_verbose) {
    write_text(out, "\n<");
    write_printable(out, string_of(member->name));
    write_text(out, ">\n\n");
  }
  write_string(out, (struct string){(const char *)bytes.data, bytes.size});
  input_close(&file);
}

static bool stays_in_folder(const char *name) {
  struct string rest = string_of(name);
  for (struct string part; string_next_field(&rest, '/', &part);)
    if (string_is(part, ".."))
      return false;
  return *name != '/';
}

static bool write_member(const struct member *member, const char *path, bool restores_date,
                         struct error *error) {
  struct output_file file;
  if (!output_open(&file, path, OUTPUT_EXTRACTED, error))
    return false;
  if (!output_write(&file, &member->bytes, 1, error)) {
    output_discard(&file);
    return false;
  }
  output_set_permissions(&file, member->attributes.mode & PERMISSION_BITS);
  struct timespec date = {.tv_sec = member->attributes.time};
  if (restores_date)
    output_set_times(&file, date, date);
  return output_commit(&file, error);
}

static void extract_member(struct library *library, const struct member *member) {
  const struct ar_settings *settings = library->settings;
  const char *path = member->name;
  if (!stays_in_folder(path)) {
    path = path_base_name(path);
    report_warning("member '%s' would land outside the folder; extracting it as '%s'", member->name,
                   path);
  }
  if (settings->output_folder && *settings->output_folder)
    path = arena_printf(&library->arena, "%s%s%s", settings->output_folder,
                        ends_with(settings->output_folder, "/") ? "" : "/", path);
  announce(library, 'x', path);
  struct error error;
  if (!write_member(member, path, settings->restores_dates, &error))
    report_error("%s: %s", path, error.message);
}

void list_members(struct library *library, struct string_list operands) {
  visit_members(library, operands, list_member);
}

void print_members(struct library *library, struct string_list operands) {
  visit_members(library, operands, print_member);
}

void extract_members(struct library *library, struct string_list operands) {
  if (library->is_thin)
    report_error("%s: `x' cannot be used on thin archives", library->path);
  else
    visit_members(library, operands, extract_member);
}

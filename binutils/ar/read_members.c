/* The operations that show members: t and p. */
#include "binutils/ar/operations.h"

#include "bfdlite/archive/describe.h"
#include "support/diagnostics.h"
#include "support/json.h"
#include "support/program.h"

void visit_members(struct library *library, struct string_list operands, member_visitor *visit,
                   void *context) {
  for (struct member *member = library_first(library); member && operands.count == 0;
       member = library_after(library, member))
    visit(library, member, context);
  for (size_t i = 0; i < operands.count; i++) {
    const struct member *member = library_claim(library, operands.items[i]);
    if (member)
      visit(library, member, context);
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

static void list_member(struct library *library, const struct member *member, void *context) {
  (void)context;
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

static void print_member(struct library *library, const struct member *member, void *context) {
  (void)context;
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

void list_members(struct library *library, struct string_list operands) {
  visit_members(library, operands, list_member, NULL);
}

void print_members(struct library *library, struct string_list operands) {
  visit_members(library, operands, print_member, NULL);
}

/* A comparison of two libraries, as a line for each change or as JSON. */
#include "binutils/nm/diff.h"

static const char *change_word(const struct change *change) {
  return !change->before ? "added" : !change->after ? "removed" : "changed";
}

static void write_suffix(struct writer *out, const struct export *export, const char *absence) {
  write_text(out, !export->version[0] ? absence : export->is_default ? "@@" : "@");
  write_name(out, &options.names, export->version);
}

static void write_kind(struct writer *out, const struct export *export) {
  write_text(out, symbol_type_name(export->symbol));
}

static void write_version_or_none(struct writer *out, const struct export *export) {
  write_suffix(out, export, "none");
}

static void write_size(struct writer *out, const struct export *export) {
  write_decimal(out, export->symbol->size);
}

static void write_binding(struct writer *out, const struct export *export) {
  write_text(out, symbol_binding_name(export->symbol));
}

static void write_visibility(struct writer *out, const struct export *export) {
  write_text(out, symbol_visibility_name(export->symbol));
}

static void write_access(struct writer *out, const struct export *export) {
  write_text(out, export->is_writable ? "writable" : "read-only");
}

static const struct {
  enum difference difference;
  const char *word;
  void (*write)(struct writer *out, const struct export *export);
} aspects[] = {
    {DIFFERS_IN_VERSION, "version", write_version_or_none},
    {DIFFERS_IN_KIND, "type", write_kind},
    {DIFFERS_IN_SIZE, "size", write_size},
    {DIFFERS_IN_BINDING, "binding", write_binding},
    {DIFFERS_IN_VISIBILITY, "visibility", write_visibility},
    {DIFFERS_IN_ACCESS, "access", write_access},
};

static void write_change(struct writer *out, const struct change *change) {
  const struct export *export = changed_export(change);
  write_text(out, change->breaks ? "! " : "  ");
  write_left(out, change_word(change), strlen("removed "));
  write_symbol_name(out, &options.names, string_of(export->symbol->name));
  if (!(change->differences & DIFFERS_IN_VERSION))
    write_suffix(out, export, "");
  const char *separator = ": ";
  for (size_t i = 0; i < COUNT_OF(aspects); i++) {
    if (!(change->differences & aspects[i].difference))
      continue;
    write_text(out, separator);
    write_text(out, aspects[i].word);
    write_char(out, ' ');
    aspects[i].write(out, change->before);
    write_text(out, " -> ");
    aspects[i].write(out, change->after);
    separator = ", ";
  }
  write_char(out, '\n');
}

static void write_sonames(struct writer *out, const struct comparison *comparison) {
  const char *before = comparison->before.soname ? comparison->before.soname : "none";
  const char *after = comparison->after.soname ? comparison->after.soname : "none";
  if (same_text(before, after))
    return;
  write_text(out, "  soname  ");
  write_name(out, &options.names, before);
  write_text(out, " -> ");
  write_name(out, &options.names, after);
  write_char(out, '\n');
}

static void json_export(struct json *json, const char *key, const struct library *library,
                        const struct export *export) {
  if (!export)
    return;
  json_begin_object(json, key);
  json_symbol_fields(json, &options.names, &library->object, export->symbol);
  json_end_object(json);
}

static void json_change(struct json *json, const struct comparison *comparison,
                        const struct change *change) {
  json_begin_object(json, NULL);
  json_symbol_name(json, "name", &options.names, string_of(changed_export(change)->symbol->name));
  json_text(json, "change", change_word(change));
  json_boolean(json, "breaks", change->breaks);
  json_begin_array(json, "differences");
  for (size_t i = 0; i < COUNT_OF(aspects); i++)
    if (change->differences & aspects[i].difference)
      json_text(json, NULL, aspects[i].word);
  json_end_array(json);
  json_export(json, "old", &comparison->before, change->before);
  json_export(json, "new", &comparison->after, change->after);
  json_end_object(json);
}

static void json_comparison(struct json *json, const struct comparison *comparison) {
  json_begin_object(json, NULL);
  json_text(json, "file", comparison->after.path);
  json_text(json, "old_file", comparison->before.path);
  json_text(json, "soname", comparison->after.soname);
  json_text(json, "old_soname", comparison->before.soname);
  json_boolean(json, "breaks", comparison->breaking_count);
  json_begin_array(json, "changes");
  for (size_t i = 0; i < comparison->changes.count; i++)
    json_change(json, comparison, &comparison->changes.items[i]);
  json_end_array(json);
  json_end_line(json);
}

void write_comparison(struct writer *out, const struct comparison *comparison) {
  if (options.json) {
    json_comparison(&(struct json){.out = out}, comparison);
    return;
  }
  write_sonames(out, comparison);
  for (size_t i = 0; i < comparison->changes.count; i++)
    write_change(out, &comparison->changes.items[i]);
}

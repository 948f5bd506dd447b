/* The listing in JSON. */
#include "binutils/ldd/listing.h"

#include "support/json.h"

static void write_needs(struct json *json, const struct module *module) {
  json_begin_array(json, "needs");
  for (size_t i = 0; i < module->needs.count; i++)
    json_text(json, NULL, module->needs.items[i]->name);
  json_end_array(json);
}

static void write_library(struct json *json, const struct module *module) {
  json_begin_object(json, NULL);
  json_text(json, "name", module->name);
  json_text(json, "path", module->path);
  json_text(json, "found_by", origin_name(module->origin));
  if (module->path_owner)
    json_text(json, "path_owner", module->path_owner->name);
  json_text(json, "needed_by", module->loader->name);
  write_needs(json, module);
  json_end_object(json);
}

static void write_version(struct json *json, const struct version_need *need) {
  json_begin_object(json, NULL);
  json_text(json, "version", need->version);
  json_text(json, "library", need->library);
  json_text(json, "path", need->state == VERSION_FOUND ? need->provider->path : NULL);
  json_boolean(json, "weak", need->is_weak);
  json_text(json, "needed_by", need->user->name);
  json_end_object(json);
}

static void write_undefined(struct json *json, const struct undefined_symbol *symbol) {
  json_begin_object(json, NULL);
  json_text(json, "name", symbol->name);
  json_text(json, "version", symbol->version);
  json_text(json, "needed_by", symbol->user->name);
  json_end_object(json);
}

void write_json_listing(struct writer *out, const char *file, const struct process *process,
                        const struct findings *findings) {
  struct json json = {.out = out};
  json_begin_object(&json, NULL);
  json_text(&json, "file", file);
  write_needs(&json, program_of(process));
  json_begin_array(&json, "libraries");
  for (size_t i = 1; i < process->modules.count; i++)
    write_library(&json, process->modules.items[i]);
  json_end_array(&json);
  json_begin_array(&json, "versions");
  for (size_t i = 0; i < findings->versions.count; i++)
    write_version(&json, &findings->versions.items[i]);
  json_end_array(&json);
  json_begin_array(&json, "undefined");
  for (size_t i = 0; i < findings->undefined.count; i++)
    write_undefined(&json, &findings->undefined.items[i]);
  json_end_array(&json);
  json_begin_array(&json, "unused");
  for (size_t i = 0; i < findings->unused.count; i++)
    json_text(&json, NULL, findings->unused.items[i]->name);
  json_end_array(&json);
  json_end_line(&json);
}

/* An audit as text or as JSON. */
#include "binutils/readelf/audit/audit.h"

#include "binutils/demangling/options.h"
#include "binutils/inspect/records.h"
#include "binutils/readelf/text.h"
#include "support/name_map.h"

enum { LABEL_WIDTH = 20 };

static const char *const kind_names[] = {
    [KIND_OTHER] = "other",
    [KIND_OBJECT] = "object",
    [KIND_LIBRARY] = "library",
    [KIND_PROGRAM] = "program",
    [KIND_STATIC_PROGRAM] = "static program",
};

static const struct {
  enum fact_name name;
  const char *key, *label;
} plain_facts[] = {
    {FACT_PIE, "pie", "PIE:"},
    {FACT_BIND_NOW, "bind_now", "Immediate binding:"},
    {FACT_EXECUTABLE_STACK, "executable_stack", "Executable stack:"},
    {FACT_WRITABLE_CODE, "writable_code", "Writable code:"},
    {FACT_TEXT_RELOCATIONS, "text_relocations", "Text relocations:"},
    {FACT_STACK_PROTECTOR, "stack_protector", "Stack protector:"},
    {FACT_FORTIFIED, "fortified", "Fortified:"},
};

/* Null if it is not known. */
static const char *relro_word(const struct audit *audit) {
  if (audit->facts[FACT_RELRO] == FACT_NO)
    return "none";
  enum fact is_full = audit->facts[FACT_FULL_RELRO];
  return is_full == FACT_UNKNOWN ? NULL : is_full == FACT_YES ? "full" : "partial";
}

struct need_list VECTOR(const struct version_need *);

/* The newest need in each family of each library. */
static struct need_list newest_needs(const struct view *view, const struct audit *audit) {
  struct need_list newest = {0};
  struct name_map families = {0}; /* To one more than the position in the list. */
  for (uint32_t i = 0; i < audit->need_count; i++) {
    const struct elf_version *version = audit->needs[i].version;
    if (!version)
      continue;
    const char *key = arena_printf(view->arena, "%s %.*s", version->library,
                                   STRING_ARGUMENTS(version_family(version->name)));
    struct name_entry *family = name_map_insert(&families, string_of(key));
    if (!family->number) {
      VECTOR_PUSH(&newest, &audit->needs[i]);
      family->number = newest.count;
    } else if (is_newer_version(version->name, newest.items[family->number - 1]->version->name)) {
      newest.items[family->number - 1] = &audit->needs[i];
    }
  }
  name_map_release(&families);
  return newest;
}

void write_names(struct writer *out, struct string_list names) {
  for (size_t i = 0; i < names.count; i++) {
    write_text(out, i ? ", " : "");
    write_whole_name(out, names.items[i]);
  }
}

static void start_row(struct writer *out, const char *label) {
  write_spaces(out, 2);
  write_left(out, label, LABEL_WIDTH);
}

static void write_row(struct writer *out, const char *label, const char *value) {
  start_row(out, label);
  write_visible_name(out, value ? value : "unknown");
  write_char(out, '\n');
}

static void write_list_row(struct writer *out, const char *label, struct string_list names) {
  start_row(out, label);
  write_text(out, names.count ? "" : "none");
  write_names(out, names);
  write_char(out, '\n');
}

static void write_need(struct writer *out, const struct version_need *need) {
  start_row(out, "Needs:");
  write_visible_name(out, need->version->name);
  write_text(out, need->version->flags & VER_FLG_WEAK ? " (weak) of " : " of ");
  write_visible_name(out, need->version->library);
  write_text(out, need->symbols.count ? ", for " : "");
  write_names(out, need->symbols);
  write_char(out, '\n');
}

static void write_audit(struct writer *out, const struct audit *audit, struct need_list needs) {
  static const char *const words[] = {[FACT_NO] = "no", [FACT_YES] = "yes"};
  write_text(out, "Audit:\n");
  write_row(out, "Kind:", kind_names[audit->kind]);
  write_row(out, "RELRO:", relro_word(audit));
  for (size_t i = 0; i < COUNT_OF(plain_facts); i++)
    write_row(out, plain_facts[i].label, words[audit->facts[plain_facts[i].name]]);
  if (audit->facts[FACT_FORTIFIED] != FACT_UNKNOWN) {
    write_list_row(out, "Fortified calls:", audit->fortified_calls);
    write_list_row(out, "Unfortified calls:", audit->unfortified_calls);
  }
  write_list_row(out, "Control flow:", audit->control_flow);
  write_row(out, "Run path:", audit->facts[FACT_RUN_PATH] == FACT_NO ? "none" : audit->run_path);
  for (size_t i = 0; i < needs.count; i++)
    write_need(out, needs.items[i]);
}

static void json_names(struct json *json, const char *key, struct string_list names) {
  struct name_style style = {.demangle = &demangle_options};
  json_begin_array(json, key);
  for (size_t i = 0; i < names.count; i++)
    json_symbol_name(json, NULL, &style, string_of(names.items[i]));
  json_end_array(json);
}

static void json_run_path(struct json *json, const struct audit *audit) {
  if (audit->facts[FACT_RUN_PATH] == FACT_UNKNOWN) {
    json_text(json, "run_path", NULL);
    return;
  }
  struct string rest = string_of(audit->run_path ? audit->run_path : "");
  json_begin_array(json, "run_path");
  for (struct string folder; string_next_field(&rest, ':', &folder);)
    json_string(json, NULL, folder);
  json_end_array(json);
}

static void json_need(struct json *json, const struct version_need *need) {
  json_begin_object(json, NULL);
  json_text(json, "library", need->version->library);
  json_text(json, "version", need->version->name);
  json_boolean(json, "weak", need->version->flags & VER_FLG_WEAK);
  json_names(json, "needed_for", need->symbols);
  json_end_object(json);
}

static void json_audit(struct json *json, const struct audit *audit, struct need_list needs) {
  json_text(json, "kind", kind_names[audit->kind]);
  json_text(json, "relro", relro_word(audit));
  for (size_t i = 0; i < COUNT_OF(plain_facts); i++) {
    enum fact fact = audit->facts[plain_facts[i].name];
    if (fact == FACT_UNKNOWN)
      json_text(json, plain_facts[i].key, NULL);
    else
      json_boolean(json, plain_facts[i].key, fact == FACT_YES);
  }
  json_names(json, "fortified_calls", audit->fortified_calls);
  json_names(json, "unfortified_calls", audit->unfortified_calls);
  json_names(json, "control_flow", audit->control_flow);
  json_run_path(json, audit);
  json_begin_array(json, "newest_versions");
  for (size_t i = 0; i < needs.count; i++)
    json_need(json, needs.items[i]);
  json_end_array(json);
}

void show_audit(const struct view *view) {
  if (view->is_linked || (!options.audit && !options.requirements.count))
    return;
  struct audit audit = audit_file(view);
  struct need_list needs = newest_needs(view, &audit);
  if (options.audit && view->json)
    json_audit(view->json, &audit, needs);
  else if (options.audit)
    write_audit(view->out, &audit, needs);
  check_requirements(view, &audit);
  VECTOR_RELEASE(&needs);
  audit_release(&audit);
}

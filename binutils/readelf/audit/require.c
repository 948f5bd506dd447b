/* readelf --require, which turns an audit into an exit status. What is unknown is not met. */
#include "binutils/readelf/audit/audit.h"

#include "binutils/readelf/text.h"
#include "support/diagnostics.h"
#include "support/memory.h"

#include <ctype.h>

static const struct requirement {
  const char *word;
  enum fact_name fact;
  enum fact wanted;
  const char *failure;
  const char *control_flow[2]; /* In place of a fact: the marks that the file must have. */
} requirements[] = {
    {"pie", FACT_PIE, FACT_YES, .failure = "it is loaded at a fixed address"},
    {"relro", FACT_RELRO, FACT_YES, .failure = "nothing becomes read-only after relocation"},
    {"full-relro", FACT_FULL_RELRO, FACT_YES,
     .failure = "the GOT or the dynamic section stays writable"},
    {"now", FACT_BIND_NOW, FACT_YES, .failure = "it binds its functions lazily"},
    {"nx", FACT_EXECUTABLE_STACK, FACT_NO, .failure = "the stack is executable"},
    {"no-rwx", FACT_WRITABLE_CODE, FACT_NO, .failure = "a segment is writable and executable"},
    {"no-textrel", FACT_TEXT_RELOCATIONS, FACT_NO, .failure = "the loader must write to its code"},
    {"protector", FACT_STACK_PROTECTOR, FACT_YES, .failure = "no function checks its stack"},
    {"fortify", FACT_FORTIFIED, FACT_YES, .failure = "no call is fortified"},
    {"no-rpath", FACT_RUN_PATH, FACT_NO, .failure = "it has a run path"},
    {"cet", .control_flow = {"IBT", "SHSTK"}},
    {"ibt", .control_flow = {"IBT"}},
    {"shstk", .control_flow = {"SHSTK"}},
    {"bti", .control_flow = {"BTI"}},
    {"pac", .control_flow = {"PAC"}},
    {"gcs", .control_flow = {"GCS"}},
};

static const struct requirement *find_requirement(const char *word) {
  for (size_t i = 0; i < COUNT_OF(requirements); i++)
    if (same_text(word, requirements[i].word))
      return &requirements[i];
  return NULL;
}

static bool has_number(const char *version) { return version[version_family(version).length]; }

/* A slip such as "glibc_2.28", "GLIBC2.28", "GLIBC_v2.28" or "GLIBC_" would match no version, and
   so let every file pass. */
static bool is_version_name(const char *word) {
  return isupper((unsigned char)word[0]) && strchr(word, '_') &&
         (has_number(word) || !(strchr(word, '.') || ends_with(word, "_")));
}

void add_requirements(const struct option_row *row, const char *argument) {
  struct string rest = string_of(argument);
  do {
    struct string field = {"", 0};
    string_next_field(&rest, ',', &field);
    const char *word = copy_text(field.data, field.length);
    if (!find_requirement(word) && !is_version_name(word))
      usage_error("--%s takes %s, not '%s'", row->names, REQUIREMENT_WORDS, word);
    VECTOR_PUSH(&options.requirements, word);
  } while (rest.length);
}

static bool has_name(struct string_list names, const char *name) {
  for (size_t i = 0; i < names.count; i++)
    if (same_text(names.items[i], name))
      return true;
  return false;
}

static void check_requirement(const struct view *view, const struct audit *audit,
                              const struct requirement *requirement) {
  enum fact fact = audit->facts[requirement->fact];
  if (requirement->failure && fact != requirement->wanted)
    complain(view, "fails %s: %s", requirement->word,
             fact == FACT_UNKNOWN ? "the file does not show it" : requirement->failure);
  for (size_t i = 0; i < COUNT_OF(requirement->control_flow); i++) {
    const char *mark = requirement->control_flow[i];
    if (mark && !has_name(audit->control_flow, mark))
      complain(view, "fails %s: it is not marked for %s", requirement->word, mark);
  }
}

/* Whether the version NAME is beyond LIMIT. A version without a number passes if --require names
   it. If not, GLIBC_ABI_DT_RELR counts as glibc 2.36, which brought it, and any other of LIMIT's
   family, such as GLIBC_PRIVATE, fails. */
static bool exceeds(const char *name, const char *limit) {
  if (!has_number(limit))
    return false;
  if (has_number(name))
    return is_newer_version(name, limit);
  if (has_name(options.requirements, name))
    return false;
  if (same_text(name, "GLIBC_ABI_DT_RELR"))
    return is_newer_version("GLIBC_2.36", limit);
  return strncmp(name, limit, version_family(limit).length) == 0;
}

/* The loader goes on without a weak version. */
static void check_version(const struct view *view, const struct audit *audit, const char *limit) {
  for (uint32_t i = 0; i < audit->need_count; i++) {
    const struct version_need *need = &audit->needs[i];
    if (!need->version || need->version->flags & VER_FLG_WEAK ||
        !exceeds(need->version->name, limit))
      continue;
    struct writer symbols = {0};
    write_text(&symbols, need->symbols.count ? ", for " : "");
    write_names(&symbols, need->symbols);
    report_error("%s: fails %s: it needs %s of %s%s", view->name, limit, need->version->name,
                 need->version->library, writer_c_string(&symbols));
    writer_release(&symbols);
  }
}

void check_requirements(const struct view *view, const struct audit *audit) {
  for (size_t i = 0; i < options.requirements.count; i++) {
    const char *word = options.requirements.items[i];
    const struct requirement *requirement = find_requirement(word);
    if (requirement)
      check_requirement(view, audit, requirement);
    else if (!audit->knows_needs)
      complain(view, "fails %s: the file does not show it", word);
    else
      check_version(view, audit, word);
  }
}

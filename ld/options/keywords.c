/* The keywords of -z. They use the rows of ordinary options, each with a single name. */
#include "ld/options/tables.h"
#include "ld/target/target.h"
#include "support/bits.h"
#include "support/diagnostics.h"

static void handle_flag(const struct option_row *row, const char *argument) {
  (void)argument;
  given.flags_1 |= (unsigned)row->code;
  if (row->code == DF_1_ORIGIN)
    given.flags |= DF_ORIGIN;
}

static void handle_visibility(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {{"default", STV_DEFAULT},
                                                {"protected", STV_PROTECTED},
                                                {"hidden", STV_HIDDEN},
                                                {"internal", STV_INTERNAL},
                                                {0}};
  given.boundary_visibility = option_keyword(row, word, words);
}

static void check_page_size(const struct option_row *row, const char *size) {
  if (!is_power_of_two(*row->number))
    usage_error("invalid %s '%s': it must be a power of two", row->names, size);
}

#define FLAG(name) .handle = handle_flag, .code = DF_1_##name
#define CHOOSE(field, value) .choice = &given.field, .code = (value)

static const struct option_row keywords[] = {
    {NULL, "now", NULL, "Bind all symbols on loading", .set = &given.binds_now},
    {NULL, "lazy", NULL, "Bind functions on their first call", .clear = &given.binds_now},
    {NULL, "relro", NULL, "Protect data once it is relocated", .set = &given.relro},
    {NULL, "norelro", NULL, "Leave it writable", .clear = &given.relro},
    {NULL, "separate-code", NULL, "Keep code in its own pages", CHOOSE(separate_code, CHOICE_YES)},
    {NULL, "noseparate-code", NULL, "Let it share pages", CHOOSE(separate_code, CHOICE_NO)},
    {NULL, "execstack", NULL, "Make the stack executable", CHOOSE(executable_stack, CHOICE_YES)},
    {NULL, "noexecstack", NULL, "Never do so", CHOOSE(executable_stack, CHOICE_NO)},
    {NULL, "stack-size", "SIZE", "Ask for a stack of SIZE bytes", .number = &given.stack_size},
    {NULL, "max-page-size", "SIZE", "Align segments to SIZE", .number = &given.max_page_size,
     .handle = check_page_size},
    {NULL, "common-page-size", "SIZE", "Lay data out for pages of SIZE",
     .number = &given.common_page_size, .handle = check_page_size},
    {NULL, "defs", NULL, "Report undefined symbols", CHOOSE(undefined_in_objects, CHOICE_YES)},
    {NULL, "undefs", NULL, "Accept them", CHOOSE(undefined_in_objects, CHOICE_NO)},
    {NULL, "muldefs", NULL, "Use the first of several definitions",
     .set = &given.allows_duplicates},
    {NULL, "text", NULL, "Fail if the loader must patch code",
     CHOOSE(text_relocations, REACT_ERROR)},
    {NULL, "notext", NULL, "Accept that", CHOOSE(text_relocations, REACT_IGNORE)},
    {NULL, "textoff", NULL, "The same", CHOOSE(text_relocations, REACT_IGNORE)},
    {NULL, "nocopyreloc", NULL, "Never copy a library's data", .set = &given.no_copy_relocations},
    {NULL, "pack-relative-relocs", NULL, "Use DT_RELR", .set = &given.packs_relative},
    {NULL, "nopack-relative-relocs", NULL, "Do not use it", .clear = &given.packs_relative},
    {NULL, "report-relative-reloc", NULL, "List relative relocations",
     .set = &given.prints_relative},
    {NULL, "dynamic-undefined-weak", NULL, "Let the loader bind undefined weak symbols",
     CHOOSE(dynamic_undefined_weak, CHOICE_YES)},
    {NULL, "nodynamic-undefined-weak", NULL, "Make them zero",
     CHOOSE(dynamic_undefined_weak, CHOICE_NO)},
    {NULL, "indirect-extern-access", NULL, "Reach other modules' symbols only through the GOT",
     CHOOSE(indirect_extern_access, CHOICE_YES)},
    {NULL, "noindirect-extern-access", NULL, "Allow direct access",
     CHOOSE(indirect_extern_access, CHOICE_NO)},
    {NULL, "noreloc-overflow", NULL, "Accept values that do not fit",
     .clear = &given.checks_overflow},
    {NULL, "start-stop-gc", NULL, "Let __start_ and __stop_ symbols keep no section",
     .set = &given.collects_bounded},
    {NULL, "nostart-stop-gc", NULL, "Let them keep theirs", .clear = &given.collects_bounded},
    {NULL, "start-stop-visibility", "VISIBILITY", "Set the visibility of those symbols",
     .handle = handle_visibility},
    {NULL, "sectionheader", NULL, "Write the section table", .clear = &given.omits_section_table},
    {NULL, "nosectionheader", NULL, "Leave it out, with the symbols",
     .set = &given.omits_section_table},
    {NULL, "memory-seal", NULL, "Have the loader seal the segments", .set = &given.seals_memory},
    {NULL, "nomemory-seal", NULL, "Do not", .clear = &given.seals_memory},
    {NULL, "unique-symbol", NULL, "Number local symbols", .set = &given.unique_local_names},
    {NULL, "nounique-symbol", NULL, "Keep their names", .clear = &given.unique_local_names},
    {NULL, "common", NULL, "Give common symbols type STT_COMMON", .set = &given.keeps_common_type},
    {NULL, "nocommon", NULL, "Give them STT_OBJECT", .clear = &given.keeps_common_type},
    {NULL, "unique", NULL, "Have the library loaded only once", .set = &given.loads_once},
    {NULL, "nounique", NULL, "Let each namespace load it", .clear = &given.loads_once},
    {NULL, "global", NULL, "Offer the symbols to libraries loaded later", FLAG(GLOBAL)},
    {NULL, "globalaudit", NULL, "Ask for global auditing", FLAG(GLOBAUDIT)},
    {NULL, "initfirst", NULL, "Be initialised first", FLAG(INITFIRST)},
    {NULL, "interpose", NULL, "Come before all other libraries", FLAG(INTERPOSE)},
    {NULL, "loadfltr", NULL, "Have filters loaded at once", FLAG(LOADFLTR)},
    {NULL, "nodefaultlib", NULL, "Have the loader skip its default folders", FLAG(NODEFLIB)},
    {NULL, "nodelete", NULL, "Never be unloaded", FLAG(NODELETE)},
    {NULL, "nodlopen", NULL, "Refuse dlopen", FLAG(NOOPEN)},
    {NULL, "nodump", NULL, "Refuse dldump", FLAG(NODUMP)},
    {NULL, "origin", NULL, "Say that $ORIGIN is used", FLAG(ORIGIN)},
    {NULL, "combreloc", NULL, "Sort dynamic relocations; always done", .no_effect = true},
    {NULL, "nocombreloc", NULL, "No effect: their order changes no result", .no_effect = true},
    {NULL, "noextern-protected-data", NULL, "Bind protected data locally; always done",
     .no_effect = true},
    {0},
};

static void apply_keyword(const struct option_row *row, const char *argument) {
  if (row->set)
    *row->set = true;
  if (row->clear)
    *row->clear = false;
  if (row->choice)
    *row->choice = row->code;
  if (row->number)
    *row->number = option_number(row, argument, 0);
  if (row->handle)
    row->handle(row, argument);
}

static bool try_table(const struct option_row *row, const char *keyword) {
  struct string name = {keyword, strcspn(keyword, "=")};
  const char *argument = keyword[name.length] ? keyword + name.length + 1 : NULL;
  for (; row && !option_table_ends(row); row++) {
    bool is_optional = row->argument && row->argument[0] == '[';
    if (string_is(name, row->names) && (is_optional || !row->argument == !argument)) {
      apply_keyword(row, argument);
      return true;
    }
  }
  return false;
}

void handle_keyword(const struct option_row *row, const char *keyword) {
  (void)row;
  bool known = try_table(keywords, keyword);
  for (size_t i = 0; !known && link_target_at(i); i++)
    known = try_table(link_target_at(i)->keywords, keyword);
  if (!known)
    report_warning("-z %s ignored", keyword);
}

static void write_table_help(struct writer *out, const struct option_row *row) {
  enum { HELP_COLUMN = 33 };
  for (; row && !option_table_ends(row); row++) {
    size_t width = strlen(row->names) + (row->argument ? strlen(row->argument) + 1 : 0);
    write_format(out, "  -z %s%s%s", row->names, row->argument ? "=" : "",
                 row->argument ? row->argument : "");
    write_spaces(out, width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2);
    write_format(out, "%s\n", row->help);
  }
}

void write_keyword_help(struct writer *out) {
  write_text(out, "\nKeywords:\n");
  write_table_help(out, keywords);
  const struct option_row *previous = NULL;
  for (size_t i = 0; link_target_at(i); previous = link_target_at(i++)->keywords)
    if (link_target_at(i)->keywords != previous)
      write_table_help(out, link_target_at(i)->keywords);
}

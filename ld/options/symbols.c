/* The options about symbols and dynamic linking. */
#include "bfdlite/elf/constants.h"
#include "ld/options/tables.h"

enum { IN_OBJECTS = 1, IN_LIBRARIES = 2 };

static void handle_unresolved(const struct option_row *row, const char *word) {
  static const struct option_keyword reported[] = {{"ignore-all", 0},
                                                   {"report-all", IN_OBJECTS | IN_LIBRARIES},
                                                   {"ignore-in-object-files", IN_LIBRARIES},
                                                   {"ignore-in-shared-libs", IN_OBJECTS},
                                                   {0}};
  int places = option_keyword(row, word, reported);
  given.undefined_in_objects = places & IN_OBJECTS ? CHOICE_YES : CHOICE_NO;
  given.undefined_in_libraries = places & IN_LIBRARIES ? CHOICE_YES : CHOICE_NO;
}

static void handle_common_order(const struct option_row *row, const char *word) {
  static const struct option_keyword orders[] = {
      {"descending", COMMONS_DESCENDING}, {"ascending", COMMONS_ASCENDING}, {0}};
  given.common_order = word ? option_keyword(row, word, orders) : COMMONS_DESCENDING;
}

const struct option_row symbol_options[] = {
    {"u", "undefined", "SYMBOL", "Start with a reference to SYMBOL", .list = &given.undefined,
     .heading = "Undefined, duplicate and common symbols"},
    {NULL, "require-defined", "SYMBOL", "The same, and fail if nothing defines it",
     .list = &given.required},
    {NULL, "wrap", "SYMBOL", "Send references to __wrap_SYMBOL, and __real_SYMBOL to it",
     .list = &given.wrapped},
    {NULL, "no-undefined", NULL, "Report undefined symbols in a shared library too",
     .choice = &given.undefined_in_objects, .code = CHOICE_YES},
    {NULL, "allow-shlib-undefined", NULL, "Let input libraries have undefined symbols",
     .choice = &given.undefined_in_libraries, .code = CHOICE_NO},
    {NULL, "no-allow-shlib-undefined", NULL, "Report them", .choice = &given.undefined_in_libraries,
     .code = CHOICE_YES},
    {NULL, "unresolved-symbols", "METHOD",
     "report-all, ignore-all, ignore-in-object-files or ignore-in-shared-libs",
     .handle = handle_unresolved},
    {NULL, "ignore-unresolved-symbol", "SYMBOL", "Let SYMBOL stay undefined",
     .list = &given.ignored_undefined},
    {NULL, "allow-multiple-definition", NULL, "Use the first of several definitions",
     .set = &given.allows_duplicates},
    {NULL, "disable-multiple-abs-defs", NULL, "Report duplicates from --just-symbols files",
     .set = &given.rejects_absolute_duplicates},
    {"d", "dc|dp", NULL, "Allocate common symbols under -r too", .choice = &given.defines_commons,
     .code = CHOICE_YES},
    {NULL, "no-define-common", NULL, "Leave common symbols undefined in a shared library",
     .choice = &given.defines_commons, .code = CHOICE_NO},
    {NULL, "sort-common", "[ORDER]", "Sort common symbols by alignment: descending or ascending",
     .handle = handle_common_order},
    {0},
};

static void handle_hash_style(const struct option_row *row, const char *word) {
  static const struct option_keyword styles[] = {{"sysv", HASH_STYLE_SYSV},
                                                 {"gnu", HASH_STYLE_GNU},
                                                 {"both", HASH_STYLE_SYSV | HASH_STYLE_GNU},
                                                 {0}};
  given.hash_style = option_keyword(row, word, styles);
}

static void handle_cxx_list(const struct option_row *row, const char *argument) {
  static const char *const names[][2] = {{"operator new*", "operator delete*"},
                                         {"typeinfo name for*", "typeinfo for*"}};
  (void)argument;
  VECTOR_PUSH(&given.listed_cxx_names, names[row->code][0]);
  VECTOR_PUSH(&given.listed_cxx_names, names[row->code][1]);
}

static void handle_group(const struct option_row *row, const char *argument) {
  (void)row, (void)argument;
  given.flags_1 |= DF_1_GROUP;
  given.undefined_in_objects = given.undefined_in_libraries = CHOICE_YES;
}

static void handle_packing(const struct option_row *row, const char *word) {
  static const struct option_keyword kinds[] = {{"none", 0}, {"relr", 1}, {0}};
  given.packs_relative = option_keyword(row, word, kinds);
}

const struct option_row dynamic_options[] = {
    {"h", "soname", "NAME", "Set the library's own name", .value = &given.soname,
     .heading = "Names and paths for the loader"},
    {"I", "dynamic-linker", "FILE", "Have FILE load the program", .value = &given.interpreter,
     .clear = &given.no_interpreter},
    {NULL, "no-dynamic-linker", NULL, "Name no loader", .set = &given.no_interpreter},
    {NULL, "rpath", "PATH", "Have the loader search PATH", .list = &given.run_paths},
    {NULL, "enable-new-dtags", NULL, "Store the run path as DT_RUNPATH", .set = &given.new_tags},
    {NULL, "disable-new-dtags", NULL, "Store it as DT_RPATH", .clear = &given.new_tags},
    {"E", "export-dynamic", NULL, "Export all global symbols", .set = &given.exports_all,
     .heading = "Exports and versions"},
    {NULL, "no-export-dynamic", NULL, "Export only what libraries use",
     .clear = &given.exports_all},
    {NULL, "export-dynamic-symbol", "PATTERN", "Export the symbols that match",
     .list = &given.exported},
    {NULL, "export-dynamic-symbol-list", "FILE", "Export the symbols that FILE lists",
     .list = &given.exported_lists},
    {NULL, "dynamic-list", "FILE", "The same, and bind all others within a library",
     .list = &given.dynamic_lists},
    {NULL, "dynamic-list-data", NULL, "Put all data on the dynamic list", .set = &given.lists_data},
    {NULL, "dynamic-list-cpp-new", NULL, "Put C++'s new and delete on it",
     .handle = handle_cxx_list},
    {NULL, "dynamic-list-cpp-typeinfo", NULL, "Put C++'s type information on it",
     .handle = handle_cxx_list, .code = 1},
    {NULL, "exclude-libs", "ARCHIVES", "Export nothing from these archives, or from ALL",
     .list = &given.excluded_archives},
    {NULL, "version-script", "FILE", "Take symbol versions from FILE",
     .list = &given.version_scripts},
    {NULL, "undefined-version", NULL, "Let a version script name missing symbols",
     .clear = &given.rejects_undefined_version},
    {NULL, "no-undefined-version", NULL, "Report them", .set = &given.rejects_undefined_version},
    {NULL, "default-symver", NULL, "Give unversioned exports the library's name as version",
     .set = &given.default_version},
    {NULL, "Bsymbolic", NULL, "Bind references within the library", .choice = &given.symbolic,
     .code = SYMBOLIC_ALL},
    {NULL, "Bsymbolic-functions", NULL, "Do so for functions", .choice = &given.symbolic,
     .code = SYMBOLIC_FUNCTIONS},
    {NULL, "Bno-symbolic", NULL, "Let the loader bind them", .choice = &given.symbolic,
     .code = SYMBOLIC_NONE},
    {NULL, "Bgroup", NULL, "Look symbols up only in the library and its dependencies",
     .handle = handle_group},
    {NULL, "hash-style", "STYLE", "Make hash tables: sysv, gnu or both",
     .handle = handle_hash_style, .heading = "The loader's other tables"},
    {NULL, "pack-dyn-relocs", "FORM", "Pack relative relocations: relr or none",
     .handle = handle_packing},
    {NULL, "init", "SYMBOL", "Call SYMBOL on loading", .value = &given.init_function},
    {NULL, "fini", "SYMBOL", "Call SYMBOL on unloading", .value = &given.fini_function},
    {"f", "auxiliary", "LIBRARY", "Be an auxiliary filter on LIBRARY", .list = &given.auxiliaries},
    {"F", "filter", "LIBRARY", "Be a filter on LIBRARY", .list = &given.filters},
    {NULL, "audit", "LIBRARY", "Have LIBRARY audit the loading", .list = &given.audits},
    {"P", "depaudit", "LIBRARY", "Have LIBRARY audit the dependencies",
     .list = &given.dependency_audits},
    {NULL, "spare-dynamic-tags", "COUNT", "Leave room for COUNT more dynamic entries",
     .number = &given.spare_dynamic_tags},
    {0},
};

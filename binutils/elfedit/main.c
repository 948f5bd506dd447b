/* elfedit's command line, which has the options of GNU elfedit and those of patchelf. */
#include "binutils/elfedit/elfedit.h"

#include "support/bits.h"
#include "support/program.h"

#include <strings.h>

static const struct option_keyword machines[] = {
    {"none", EM_NONE}, {"i386", EM_386},      {"iamcu", EM_IAMCU},   {"l1om", EM_L1OM},
    {"k1om", EM_K1OM}, {"x86_64", EM_X86_64}, {"x86-64", EM_X86_64}, {0},
};

static const struct option_keyword types[] = {
    {"none", ET_NONE}, {"rel", ET_REL}, {"exec", ET_EXEC}, {"dyn", ET_DYN}, {0},
};

/* --print-os-abi shows the first name of each value. */
const struct option_keyword os_abi_names[] = {
    {"System V", 0}, {"none", 0},     {"sysv", 0},
    {"HP-UX", 1},    {"HPUX", 1},     {"NetBSD", 2},
    {"Linux", 3},    {"GNU", 3},      {"GNU Hurd", 4},
    {"Solaris", 6},  {"AIX", 7},      {"Irix", 8},
    {"FreeBSD", 9},  {"TRU64", 10},   {"Modesto", 11},
    {"OpenBSD", 12}, {"OpenVMS", 13}, {"NSK", 14},
    {"AROS", 15},    {"FenixOS", 16}, {0},
};

static const struct option_keyword features[] = {
    {"ibt", 1 << 0}, {"shstk", 1 << 1}, {"lam_u48", 1 << 2}, {"lam_u57", 1 << 3}, {0},
};

static struct request request;
static struct string_list paths;
static bool has_header_edits;

static uint16_t keyword_in_any_case(const struct option_row *row, const char *argument,
                                    const struct option_keyword *keywords) {
  for (const struct option_keyword *keyword = keywords; keyword->word; keyword++)
    if (strcasecmp(keyword->word, argument) == 0)
      return (uint16_t)keyword->value;
  return (uint16_t)option_keyword(row, argument, keywords);
}

/* The row's code is an enum header_field. */
static struct field_value read_field(const struct option_row *row, const char *argument) {
  static const struct option_keyword *const keywords[FIELD_COUNT] = {
      [FIELD_MACHINE] = machines, [FIELD_TYPE] = types, [FIELD_OS_ABI] = os_abi_names};
  if (keywords[row->code])
    return (struct field_value){true, keyword_in_any_case(row, argument, keywords[row->code])};
  uint64_t version = option_number(row, argument, 0);
  if (version > UINT8_MAX)
    usage_error("the ABI version must be from 0 to 255, not %s", argument);
  return (struct field_value){true, (uint16_t)version};
}

static void read_required(const struct option_row *row, const char *argument) {
  request.header.required[row->code] = read_field(row, argument);
}

static void read_wanted(const struct option_row *row, const char *argument) {
  request.header.wanted[row->code] = read_field(row, argument);
  has_header_edits = true;
}

/* The row's code says whether it enables. The last word on a feature counts. */
static void read_feature(const struct option_row *row, const char *argument) {
  uint32_t feature = keyword_in_any_case(row, argument, features);
  request.header.enabled_features &= ~feature;
  request.header.disabled_features &= ~feature;
  *(row->code ? &request.header.enabled_features : &request.header.disabled_features) |= feature;
  has_header_edits = true;
}

static bool awaits_replacement(void) {
  return request.loader.replacements.count < request.loader.replaced_libraries.count;
}

/* The word after the argument of --replace-needed is its second argument. */
static void read_operand(const char *operand) {
  struct string_list *list = awaits_replacement() ? &request.loader.replacements : &paths;
  VECTOR_PUSH(list, operand);
}

static const struct option_row patchelf_rows[] = {
    {NULL, "print-interpreter", NULL, "Show the path of the program's loader",
     .set = &request.print.interpreter},
    {NULL, "set-interpreter|interpreter", "PATH", "Have PATH load the program",
     .value = &request.loader.interpreter},
    {NULL, "print-soname", NULL, "Show the library's name", .set = &request.print.soname},
    {NULL, "set-soname", "NAME", "Set the library's name", .value = &request.loader.soname},
    {NULL, "print-rpath", NULL, "Show the run path", .set = &request.print.run_path},
    {NULL, "set-rpath", "FOLDERS", "Set the run path; colons part its folders",
     .value = &request.loader.run_path},
    {NULL, "add-rpath", "FOLDERS", "Add FOLDERS to the end of the run path",
     .list = &request.loader.added_run_paths},
    {NULL, "remove-rpath", NULL, "Remove the run path", .set = &request.loader.removes_run_path},
    {NULL, "shrink-rpath", NULL, "Drop the folders of the run path that hold no needed library",
     .set = &request.loader.shrinks_run_path},
    {NULL, "allowed-rpath-prefixes", "PREFIXES",
     "With --shrink-rpath, also drop the folders that start with none of PREFIXES",
     .value = &request.loader.allowed_prefixes},
    {NULL, "force-rpath", NULL, "Store the run path as DT_RPATH, not as DT_RUNPATH",
     .set = &request.loader.uses_rpath_tag},
    {NULL, "print-needed", NULL, "List the needed libraries", .set = &request.print.libraries},
    {NULL, "add-needed", "LIBRARY", "Need LIBRARY, ahead of the others",
     .list = &request.loader.added_libraries},
    {NULL, "remove-needed", "LIBRARY", "No longer need LIBRARY, or its versions",
     .list = &request.loader.removed_libraries},
    {NULL, "replace-needed", "OLD NEW", "Need the library NEW in place of OLD",
     .list = &request.loader.replaced_libraries},
    {NULL, "clear-symbol-version", "SYMBOL", "Let SYMBOL take any version",
     .list = &request.loader.unversioned_symbols},
    {NULL, "no-default-lib", NULL, "Keep the loader from searching the system's folders",
     .set = &request.loader.skips_default_folders},
    {NULL, "add-debug-tag", NULL, "Add DT_DEBUG, for debugging a library that is run",
     .set = &request.loader.adds_debug_tag},
    {NULL, "print-execstack", NULL, "Show whether the stack is executable",
     .set = &request.print.stack},
    {NULL, "set-execstack", NULL, "Ask for an executable stack", .choice = &request.loader.stack,
     .code = STACK_EXECUTABLE},
    {NULL, "clear-execstack", NULL, "Ask for a stack that is not executable",
     .choice = &request.loader.stack, .code = STACK_NOT_EXECUTABLE},
    {NULL, "print-os-abi", NULL, "Show the OS ABI", .set = &request.print.os_abi},
    {NULL, "set-os-abi", "OS", "Same as --output-osabi", .handle = read_wanted,
     .code = FIELD_OS_ABI},
    {NULL, "page-size", "SIZE", "Align an added segment to SIZE, not as the others are",
     .number = &request.loader.page_size},
    {NULL, "output", "FILE", "Write the result to FILE, and leave the input as it is",
     .value = &request.output},
    {NULL, "no-sort|debug", NULL, NULL, .no_effect = true},
    {NULL, "no-clobber-old-sections", NULL, NULL,
     .refusal = "elfedit always erases the old copy of a table that it moves"},
    {NULL, "rename-dynamic-symbols", "FILE", NULL,
     .refusal = "elfedit does not rebuild the hash tables of symbols"},
    {0},
};

static const struct option_row option_rows[] = {
    {NULL, "output-mach", "MACHINE", "Set the machine: none, i386, iamcu, l1om, k1om or x86_64",
     .handle = read_wanted, .code = FIELD_MACHINE},
    {NULL, "output-type", "TYPE", "Set the type: none, rel, exec or dyn", .handle = read_wanted,
     .code = FIELD_TYPE},
    {NULL, "output-osabi", "OS",
     "Set the OS ABI: none, HPUX, NetBSD, GNU, Linux, Solaris, AIX, Irix, FreeBSD, TRU64, Modesto, "
     "OpenBSD, OpenVMS, NSK, AROS or FenixOS",
     .handle = read_wanted, .code = FIELD_OS_ABI},
    {NULL, "output-abiversion", "N", "Set the ABI version, from 0 to 255", .handle = read_wanted,
     .code = FIELD_ABI_VERSION},
    {NULL, "enable-x86-feature", "FEATURE", "Turn on ibt, shstk, lam_u48 or lam_u57",
     .handle = read_feature, .code = true},
    {NULL, "disable-x86-feature", "FEATURE", "Turn one of them off", .handle = read_feature,
     .code = false},
    {NULL, "input-mach", "MACHINE", "Refuse a file for another machine", .handle = read_required,
     .code = FIELD_MACHINE},
    {NULL, "input-type", "TYPE", "Refuse a file of another type", .handle = read_required,
     .code = FIELD_TYPE},
    {NULL, "input-osabi", "OS", "Refuse a file with another OS ABI", .handle = read_required,
     .code = FIELD_OS_ABI},
    {NULL, "input-abiversion", "N", "Refuse a file with another ABI version",
     .handle = read_required, .code = FIELD_ABI_VERSION},
    {.include = patchelf_rows},
    {NULL, "json", NULL, "Print one line of JSON for each file", .set = &request.print.json},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"v", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "elfedit changes the fields of an ELF header. With the options of patchelf, it also "
        "prints and changes what the loader reads: the interpreter, the run path, the soname "
        "and the needed libraries. Code and data never move, and a file is always left whole: "
        "either the old one or the new.",
    .examples =
        {
            {"Have a program look for its libraries beside itself",
             "bl-elfedit --set-rpath '$ORIGIN/../lib' app"},
            {"Show what it needs, and where it looks",
             "bl-elfedit --print-needed --print-rpath app"},
            {"Rename a library", "bl-elfedit --set-soname libshapes.so.2 libshapes.so"},
            {"Mark an object for another system", "bl-elfedit --output-osabi FreeBSD area.o"},
        },
    .failure =
        "A file could not be read or written, or does not match an --input option. It is as it "
        "was.",
};

static const struct command command = {
    .usage = "OPTION... FILE...",
    .summary = "Change each FILE in place: its ELF header, its x86 features, or what it tells the\n"
               "loader, such as its interpreter, run path and needed libraries.",
    .manual = &manual,
    .options = option_rows,
    .handle_operand = read_operand,
};

static bool has_edits(void) {
  return has_header_edits || has_loader_edits(&request.loader) || request.output;
}

static bool has_prints(void) {
  const struct print_request *print = &request.print;
  return print->interpreter || print->os_abi || print->soname || print->run_path || print->stack ||
         print->libraries;
}

static void check_request(void) {
  uint64_t page_size = request.loader.page_size;
  if (awaits_replacement())
    usage_error("option '--replace-needed' requires two arguments");
  if (paths.count == 0)
    usage_error("no input file");
  if (!has_edits() && !has_prints())
    usage_error("nothing to change");
  if (request.output && paths.count > 1)
    usage_error("--output takes one input file");
  if (page_size && (!is_power_of_two(page_size) || page_size > LARGEST_PAGE_SIZE))
    usage_error("the page size must be a power of two, up to 1 GiB");
}

int main(int argc, char **argv) {
  program_start("elfedit", argv);
  struct string_list operands = parse_command_line(&command, argc, argv);
  VECTOR_RELEASE(&operands); /* read_operand has already stored each one. */
  check_request();
  for (size_t i = 0; i < paths.count; i++)
    if ((!has_prints() || print_file(&request.print, paths.items[i])) && has_edits())
      edit_file(&request, paths.items[i]);
  return program_finish();
}

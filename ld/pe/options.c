#include "ld/pe/options.h"

#include "bfdlite/coff/header_options.h"
#include "ld/options/tables.h"
#include "support/bits.h"

enum {
  HIGH_ENTROPY_VA = 0x20,
  DYNAMIC_BASE = 0x40,
  FORCE_INTEGRITY = 0x80,
  NX_COMPAT = 0x100,
  NO_ISOLATION = 0x200,
  NO_SEH = 0x400,
  NO_BIND = 0x800,
  WDM_DRIVER = 0x2000,
  TERMINAL_SERVER_AWARE = 0x8000,
};

struct pe_settings pe_settings = {
    .header =
        {
            .subsystem = PE_SUBSYSTEM_CONSOLE,
            .dll_flags = HIGH_ENTROPY_VA | DYNAMIC_BASE | NX_COMPAT,
            .linker = {2, 46},
            .system = {4, 0},
            .subsystem_version = {5, 2},
            .section_alignment = 0x1000,
            .file_alignment = 0x200,
            .stack_reserve = 0x200000,
            .stack_commit = 0x1000,
            .heap_reserve = 0x100000,
            .heap_commit = 0x1000,
            .directory_count = PE_DIRECTORY_COUNT,
        },
};

static void check(const struct option_row *row, bool is_valid, const struct error *error) {
  if (!is_valid)
    usage_error("--%s: %s", row->names, error->message);
}

static void handle_subsystem(const struct option_row *row, const char *text) {
  struct error error;
  check(row, pe_parse_subsystem(string_of(text), &pe_settings.header, &error), &error);
}

static void handle_stack(const struct option_row *row, const char *text) {
  struct pe_header *header = &pe_settings.header;
  struct error error;
  check(
      row,
      pe_parse_memory_size(string_of(text), &header->stack_reserve, &header->stack_commit, &error),
      &error);
}

static void handle_heap(const struct option_row *row, const char *text) {
  struct pe_header *header = &pe_settings.header;
  struct error error;
  check(row,
        pe_parse_memory_size(string_of(text), &header->heap_reserve, &header->heap_commit, &error),
        &error);
}

/* The row's code is the offset of its field in the header. */
static void *header_field(const struct option_row *row) {
  return (char *)&pe_settings.header + row->code;
}

static void handle_version(const struct option_row *row, const char *text) {
  uint64_t number = option_number(row, text, 0);
  if (number > UINT16_MAX)
    usage_error("--%s: %s is too large", row->names, text);
  *(uint16_t *)header_field(row) = (uint16_t)number;
}

static void handle_alignment(const struct option_row *row, const char *text) {
  uint64_t number = option_number(row, text, 0);
  if (!is_power_of_two(number) || number > INT32_MAX)
    usage_error("--%s takes a power of two up to 1 GiB, and not %s", row->names, text);
  *(uint32_t *)header_field(row) = (uint32_t)number;
}

/* An image can be moved only if it has base relocations. */
static void enable_flags(const struct option_row *row, const char *argument) {
  (void)argument;
  pe_settings.header.dll_flags |= (uint16_t)row->code;
  if (row->code & DYNAMIC_BASE)
    pe_settings.omits_base_relocations = false;
}

static void disable_flags(const struct option_row *row, const char *argument) {
  (void)argument;
  pe_settings.header.dll_flags &= (uint16_t)~row->code;
}

#define VERSION(field) .handle = handle_version, .code = offsetof(struct pe_header, field)
#define ALIGNMENT(field) .handle = handle_alignment, .code = offsetof(struct pe_header, field)
#define ENABLE(flags) .handle = enable_flags, .code = (flags)
#define DISABLE(flags) .handle = disable_flags, .code = (flags)

const struct option_row pe_options[] = {
    {NULL, "dll", NULL, "Make a DLL", .choice = &given.type, .code = TYPE_SHARED,
     .heading = "Windows"},
    {NULL, "subsystem", "NAME[:VERSION]", "Run as console, windows, native, efi-app and more",
     .set = &pe_settings.has_subsystem, .handle = handle_subsystem},
    {NULL, "stack", "RESERVE[,COMMIT]", "Set the size of the stack", .set = &pe_settings.has_stack,
     .handle = handle_stack},
    {NULL, "heap", "RESERVE[,COMMIT]", "Set the size of the heap", .set = &pe_settings.has_heap,
     .handle = handle_heap},
    {NULL, "section-alignment", "SIZE", "Align sections so in memory",
     ALIGNMENT(section_alignment)},
    {NULL, "file-alignment", "SIZE", "Align them so in the file", ALIGNMENT(file_alignment)},
    {NULL, "major-image-version", "NUMBER", "Set the image's own version", VERSION(image.major)},
    {NULL, "minor-image-version", "NUMBER", "Set its second part", VERSION(image.minor)},
    {NULL, "major-os-version", "NUMBER", "Need this version of the system", VERSION(system.major)},
    {NULL, "minor-os-version", "NUMBER", "Set its second part", VERSION(system.minor)},
    {NULL, "major-subsystem-version", "NUMBER", "Need this version of the subsystem",
     VERSION(subsystem_version.major)},
    {NULL, "minor-subsystem-version", "NUMBER", "Set its second part",
     VERSION(subsystem_version.minor)},
    {NULL, "enable-auto-image-base", NULL, "Choose a DLL's base from its name",
     .set = &pe_settings.spreads_image_base},
    {NULL, "disable-auto-image-base", NULL, "Give every DLL the same base",
     .clear = &pe_settings.spreads_image_base},
    {NULL, "insert-timestamp", NULL, "Store the time, or SOURCE_DATE_EPOCH",
     .set = &pe_settings.inserts_timestamp},
    {NULL, "no-insert-timestamp", NULL, "Store zero", .clear = &pe_settings.inserts_timestamp},
    {NULL, "enable-long-section-names", NULL, "Keep section names of more than 8 bytes",
     .choice = &pe_settings.long_section_names, .code = CHOICE_YES},
    {NULL, "disable-long-section-names", NULL, "Cut them short",
     .choice = &pe_settings.long_section_names, .code = CHOICE_NO},

    {NULL, "export-all-symbols", NULL, "Export every global symbol",
     .set = &pe_settings.exports_all},
    {NULL, "exclude-all-symbols", NULL, "Export only what is marked or listed",
     .set = &pe_settings.excludes_all},
    {NULL, "exclude-symbols", "SYMBOLS", "Do not export these automatically",
     .list = &pe_settings.excluded_symbols},
    {NULL, "warn-duplicate-exports", NULL, "Warn if a name is exported twice",
     .set = &pe_settings.warns_of_duplicate_exports},
    {NULL, "output-def", "FILE", "List the exports in a .def file",
     .value = &pe_settings.def_output},
    {NULL, "enable-auto-import", NULL, "Import variables that are not marked dllimport",
     .clear = &pe_settings.forbids_auto_import},
    {NULL, "disable-auto-import", NULL, "Leave them undefined",
     .set = &pe_settings.forbids_auto_import},
    {NULL, "enable-runtime-pseudo-reloc|enable-runtime-pseudo-reloc-v2", NULL,
     "Have start-up code patch such uses even in 32 bits",
     .choice = &pe_settings.pseudo_relocations, .code = CHOICE_YES},
    {NULL, "disable-runtime-pseudo-reloc", NULL, "Fail if that would be needed",
     .choice = &pe_settings.pseudo_relocations, .code = CHOICE_NO},
    {NULL, "dll-search-prefix", "PREFIX", "Let -lNAME also find PREFIXNAME.dll",
     .value = &pe_settings.dll_prefix},
    {NULL, "delayload", "DLL", "Load DLL at the first call to it",
     .list = &pe_settings.delayed_libraries},

    {NULL, "dynamicbase", NULL, "Let the image be loaded at a random address",
     ENABLE(DYNAMIC_BASE)},
    {NULL, "disable-dynamicbase|no-dynamicbase", NULL, "Do not",
     DISABLE(DYNAMIC_BASE | HIGH_ENTROPY_VA)},
    {NULL, "high-entropy-va", NULL, "Let that address have 64 bits",
     ENABLE(DYNAMIC_BASE | HIGH_ENTROPY_VA)},
    {NULL, "disable-high-entropy-va", NULL, "Do not", DISABLE(HIGH_ENTROPY_VA)},
    {NULL, "enable-reloc-section", NULL, "Add base relocations",
     .clear = &pe_settings.omits_base_relocations},
    {NULL, "disable-reloc-section", NULL, "Leave them out of a program, which fixes its address",
     .set = &pe_settings.omits_base_relocations, DISABLE(DYNAMIC_BASE | HIGH_ENTROPY_VA)},
    {NULL, "nxcompat", NULL, "Forbid running data as code", ENABLE(NX_COMPAT)},
    {NULL, "disable-nxcompat", NULL, "Allow it", DISABLE(NX_COMPAT)},
    {NULL, "forceinteg", NULL, "Have the signature checked on loading", ENABLE(FORCE_INTEGRITY)},
    {NULL, "disable-forceinteg", NULL, "Do not", DISABLE(FORCE_INTEGRITY)},
    {NULL, "no-isolation", NULL, "Have the loader ignore manifests", ENABLE(NO_ISOLATION)},
    {NULL, "disable-no-isolation", NULL, "Do not", DISABLE(NO_ISOLATION)},
    {NULL, "no-seh", NULL, "Say that the image has no exception handlers", ENABLE(NO_SEH)},
    {NULL, "disable-no-seh", NULL, "Do not", DISABLE(NO_SEH)},
    {NULL, "no-bind", NULL, "Forbid binding the imports ahead of time", ENABLE(NO_BIND)},
    {NULL, "disable-no-bind", NULL, "Allow it", DISABLE(NO_BIND)},
    {NULL, "wdmdriver", NULL, "Mark the image as a WDM driver", ENABLE(WDM_DRIVER)},
    {NULL, "disable-wdmdriver", NULL, "Do not", DISABLE(WDM_DRIVER)},
    {NULL, "tsaware", NULL, "Mark it as aware of Terminal Server", ENABLE(TERMINAL_SERVER_AWARE)},
    {NULL, "disable-tsaware", NULL, "Do not", DISABLE(TERMINAL_SERVER_AWARE)},

    {NULL,
     "kill-at|add-stdcall-alias|enable-stdcall-fixup|disable-stdcall-fixup|no-leading-underscore|support-old-code|compat-implib",
     NULL, "About the names of 32-bit code; no effect", .no_effect = true},
    {NULL, "enable-extra-pep-debug", NULL, NULL, .refusal = "use -Map or --trace-symbol"},
    {NULL, "leading-underscore", NULL, NULL, .refusal = "only 32-bit Windows has such names"},
    {NULL, "enable-runtime-pseudo-reloc-v1", NULL, NULL,
     .refusal = "only 32-bit Windows has that form"},
    {NULL, "pdb", "[FILE]", NULL,
     .refusal = "binlite writes no PDB files; compile with -g for DWARF"},
    {NULL, "base-file|base_file", "FILE", NULL, .refusal = "ld makes the base relocations itself"},
    {NULL, "exclude-modules-for-implib", "MODULES", NULL,
     .refusal = "use --exclude-libs, and add the objects to the import library with ar"},
    {0},
};

const struct option_row pe_overriding_options[] = {
    {NULL, "image-base", "ADDRESS", NULL, .set = &pe_settings.has_image_base,
     .number = &pe_settings.header.image_base},
    {"z", NULL, "KEYWORD", NULL, .refusal = "its keywords are for ELF"},
    {"q", "emit-relocs", NULL, NULL, .refusal = "a Windows image has only base relocations"},
    {0},
};

/* The options that choose the language, the warnings and the code. */
#include "cc/driver/options.h"

#include "support/bits.h"

static void choose_cxx_standard(const struct option_row *row, const char *year) {
  static const struct option_keyword versions[] = {{"98", 199711},
                                                   {"03", 199711},
                                                   {"11", 201103},
                                                   {"0x", 201103},
                                                   {"14", 201402},
                                                   {"17", 201703},
                                                   {"20", 202002},
                                                   {"2a", 202002},
                                                   {"23", 202100},
                                                   {"2b", 202100},
                                                   {0}};
  parsed.settings.cxx_version =
      arena_printf(&parsed.arena, "%dL", option_keyword(row, year, versions));
}

static void choose_standard(const struct option_row *row, const char *name) {
  static const struct option_keyword standards[] = {
      {"c89", STANDARD_C89},          {"c90", STANDARD_C89},
      {"c99", STANDARD_C99},          {"c9x", STANDARD_C99},
      {"c11", STANDARD_C11},          {"c1x", STANDARD_C11},
      {"c17", STANDARD_C17},          {"c18", STANDARD_C17},
      {"c2x", STANDARD_C2X},          {"iso9899:1990", STANDARD_C89},
      {"iso9899:1999", STANDARD_C99}, {"iso9899:2011", STANDARD_C11},
      {"iso9899:2017", STANDARD_C17}, {0}};
  struct settings *settings = &parsed.settings;
  name = name ? name : "c89";
  settings->is_strict = settings->trigraphs = !starts_with(name, "gnu");
  if (!settings->is_strict)
    name = arena_printf(&parsed.arena, "c%s", name + strlen("gnu"));
  if (starts_with(name, "c++"))
    choose_cxx_standard(row, name + strlen("c++"));
  else
    settings->standard = (enum standard)option_keyword(row, name, standards);
}

static void choose_optimisation(const struct option_row *row, const char *level) {
  (void)row;
  parsed.settings.keeps_variables_in_memory = level && strchr("0g", *level);
}

static void choose_visibility(const struct option_row *row, const char *name) {
  static const struct option_keyword kinds[] = {{"default", VISIBILITY_DEFAULT},
                                                {"hidden", VISIBILITY_HIDDEN},
                                                {"protected", VISIBILITY_PROTECTED},
                                                {"internal", VISIBILITY_INTERNAL},
                                                {0}};
  parsed.settings.visibility = option_keyword(row, name, kinds);
}

/* The two models that end in -exec put the variables where no call is needed to find them. */
static void choose_tls_model(const struct option_row *row, const char *name) {
  static const struct option_keyword models[] = {{"global-dynamic", false},
                                                 {"local-dynamic", false},
                                                 {"initial-exec", true},
                                                 {"local-exec", true},
                                                 {0}};
  parsed.settings.has_static_tls = option_keyword(row, name, models);
}

/* The further fields of BYTES:MOST_PADDING:... only allow less padding. */
static void align_functions(const struct option_row *row, const char *text) {
  enum { LARGEST_ALIGNMENT = 1 << 16 };
  char *end;
  unsigned long bytes = strtoul(text, &end, 10);
  if (end == text || (*end && *end != ':') || bytes > LARGEST_ALIGNMENT)
    usage_error("'-%s' takes a number up to %d", row->names, LARGEST_ALIGNMENT);
  parsed.settings.function_alignment = bytes ? 1U << bit_width(bytes - 1) : 0;
}

static void map_file_prefix(const struct option_row *row, const char *rule) {
  (void)row;
  VECTOR_PUSH(&parsed.settings.macro_prefix_maps, rule);
}

/* What these ask for is how cc always behaves, or they only permit what it never does. */
static const struct option_row idle_options[] = {
    {NULL,
     "fwrapv|fno-strict-overflow|fstrict-overflow|fstrict-aliasing|fno-strict-aliasing|"
     "fomit-frame-pointer|fno-omit-frame-pointer|mno-omit-leaf-frame-pointer|"
     "momit-leaf-frame-pointer|fno-delete-null-pointer-checks|fno-optimize-sibling-calls|"
     "finline|fno-inline|finline-functions|fno-inline-functions|funroll-loops|fno-unroll-loops|"
     "ftree-vectorize|fno-tree-vectorize|ffast-math|fno-fast-math|fno-math-errno|"
     "fno-trapping-math|ffloat-store|fno-lto|fplt|fno-plt|fno-ident|"
     "fsemantic-interposition|fno-semantic-interposition|fasynchronous-unwind-tables|"
     "fno-asynchronous-unwind-tables|funwind-tables|fno-unwind-tables|"
     "fno-stack-clash-protection|fcf-protection=none|fmerge-constants|fdollars-in-identifiers|"
     "fsigned-bitfields|fdiagnostics-show-option|fno-diagnostics-color|"
     "fdiagnostics-color|pedantic|pedantic-errors|m64|mmmx|msse|msse2|mfpmath=sse|mno-red-zone|"
     "mcmodel=small|grecord-gcc-switches|gno-record-gcc-switches",
     NULL, NULL, .no_effect = true},
    {NULL,
     "march=|mtune=|ffp-contract=|fexcess-precision=|frandom-seed=|"
     "falign-loops=|falign-jumps=|fdiagnostics-color=|fmessage-length=|"
     "fmax-errors=|param=|param",
     "VALUE", NULL, .no_effect = true},
    {0},
};

static const struct option_row refused_options[] = {
    {NULL, "m32|m16|mx32", NULL, NULL, .refusal = "cc makes 64-bit code only"},
    {NULL, "flto", "[JOBS]", NULL, .refusal = "cc has no optimiser"},
    {NULL, "fopenmp", NULL, NULL, .refusal = "cc has no OpenMP"},
    {NULL, "fsanitize=|fprofile-|fcf-protection|fstack-clash-protection|coverage|ftrapv", "[KIND]",
     NULL, .refusal = "cc does not add such instrumentation"},
    {0},
};

#define SETTING(field) (&parsed.settings.field)

const struct option_row compiler_options[] = {
    {NULL, "std=", "STANDARD", "Follow c89, c99, c11 or c17, or gnu89 to gnu17 (the default)",
     .handle = choose_standard},
    {NULL, "ansi", NULL, "The same as -std=c89", .handle = choose_standard},
    {NULL, "g1|g2|g3|ggdb|ggdb1|ggdb2|ggdb3|gdwarf|gdwarf-5", NULL, NULL,
     .set = SETTING(debug_information)},
    {"g", NULL, NULL, "Write debug information", .set = SETTING(debug_information)},
    {NULL, "g0|ggdb0", NULL, NULL, .clear = SETTING(debug_information)},
    {NULL, "gdwarf-", "VERSION", NULL, .refusal = "cc writes DWARF 5"},
    {NULL, "pg", NULL, "Count calls and sample the time, for gprof", .set = SETTING(is_profiled)},
    {"O", NULL, "[LEVEL]", "Keep variables in registers even with -g",
     .handle = choose_optimisation},
    {"w", NULL, NULL, "Give no warnings", .set = SETTING(hides_warnings)},
    {NULL, "Werror", NULL, "Make warnings errors", .set = SETTING(warnings_are_errors)},
    {NULL, "Wno-error", NULL, NULL, .clear = SETTING(warnings_are_errors)},
    {"W", NULL, "[WARNING]", "Adjust a warning: no-NAME, error=NAME or no-error=NAME",
     .list = SETTING(warning_options)},
    {NULL, "pthread", NULL, "Compile and link for threads", .set = SETTING(uses_threads)},
    {NULL, "fPIC|fpic", NULL, "Make code for a shared library", .choice = SETTING(code_model),
     .code = CODE_FOR_LIBRARY},
    {NULL, "fPIE|fpie", NULL, "Make code for a program at any address (the default)",
     .choice = SETTING(code_model), .code = CODE_FOR_PIE},
    {NULL, "fno-pie|fno-PIE|fno-pic|fno-PIC", NULL, "Make code for a program at a fixed address",
     .choice = SETTING(code_model), .code = CODE_FOR_FIXED_ADDRESS},
    {NULL, "fvisibility=", "KIND", "Make definitions default, hidden, protected or internal",
     .handle = choose_visibility},
    {NULL, "fcommon", NULL, "Let the linker merge variables that have no initialiser",
     .set = SETTING(uses_common)},
    {NULL, "fno-common", NULL, NULL, .clear = SETTING(uses_common)},
    {NULL, "ffunction-sections", NULL, "Give each function a section",
     .set = SETTING(function_sections)},
    {NULL, "fno-function-sections", NULL, NULL, .clear = SETTING(function_sections)},
    {NULL, "fdata-sections", NULL, "Give each variable a section", .set = SETTING(data_sections)},
    {NULL, "fno-data-sections", NULL, NULL, .clear = SETTING(data_sections)},
    {NULL, "fstack-protector|fstack-protector-strong", NULL,
     "Check for overruns in frames that hold an array or an addressed variable",
     .choice = SETTING(stack_guard), .code = GUARD_EXPOSED_FRAMES},
    {NULL, "fstack-protector-all", NULL, "The same in all frames", .choice = SETTING(stack_guard),
     .code = GUARD_ALL_FRAMES},
    {NULL, "fno-stack-protector", NULL, NULL, .choice = SETTING(stack_guard),
     .code = GUARD_NO_FRAMES},
    {NULL, "funsigned-char|fno-signed-char", NULL, "Make char unsigned",
     .set = SETTING(char_is_unsigned)},
    {NULL, "fsigned-char|fno-unsigned-char", NULL, NULL, .clear = SETTING(char_is_unsigned)},
    {NULL, "fshort-enums", NULL, "Give each enumeration the smallest type that holds it",
     .set = SETTING(short_enums)},
    {NULL, "fno-short-enums", NULL, NULL, .clear = SETTING(short_enums)},
    {NULL, "fgnu89-inline", NULL, "Give inline its meaning in GNU C89",
     .set = SETTING(gnu89_inline)},
    {NULL, "fms-extensions", NULL, "Let any structure or union be an anonymous member",
     .set = SETTING(has_microsoft_extensions)},
    {NULL, "fno-ms-extensions", NULL, NULL, .clear = SETTING(has_microsoft_extensions)},
    {NULL, "ftls-model=", "MODEL", "Reach thread-local variables by MODEL, such as initial-exec",
     .handle = choose_tls_model},
    {NULL, "falign-functions=", "BYTES", "Align each function", .handle = align_functions},
    {NULL, "fno-builtin", NULL, "Call fabs and alloca as they are declared",
     .set = SETTING(knows_no_functions)},
    {NULL, "fno-builtin-", "NAME", NULL, .list = SETTING(unknown_functions)},
    {NULL, "fbuiltin", NULL, NULL, .clear = SETTING(knows_no_functions)},
    {NULL, "ffreestanding", NULL, "Assume no C library", .set = SETTING(is_freestanding)},
    {NULL, "fexceptions", NULL, NULL, .set = SETTING(expects_exceptions)},
    {NULL, "fno-exceptions", NULL, NULL, .clear = SETTING(expects_exceptions)},
    {NULL, "fhosted", NULL, NULL, .clear = SETTING(is_freestanding)},
    {NULL, "fdebug-prefix-map=", "OLD=NEW", "Rename a folder in debug information",
     .list = SETTING(prefix_maps)},
    {NULL, "ffile-prefix-map=", "OLD=NEW", "The same, and in __FILE__",
     .list = SETTING(prefix_maps), .handle = map_file_prefix},
    {.include = idle_options},
    {.include = refused_options},
    {0},
};

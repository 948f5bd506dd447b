/* The macros that exist before the first line is read. */
#include "cc/preprocess/internal.h"

#include <time.h>

/* Like clang, cc claims GNU C 4.2. Without __GNUC__, glibc's headers would erase every attribute;
   with a later version, they would use _Float128. */
static const char *const compiler_macros[] = {
    "__binlite__ 1",
    "__GNUC__ 4",
    "__GNUC_MINOR__ 2",
    "__GNUC_PATCHLEVEL__ 1",
    "__VERSION__ \"4.2.1 compatible binlite\"",
    "__NO_INLINE__ 1",
    "__STDC_NO_COMPLEX__ 1",
    "__ATOMIC_RELAXED 0",
    "__ATOMIC_CONSUME 1",
    "__ATOMIC_ACQUIRE 2",
    "__ATOMIC_RELEASE 3",
    "__ATOMIC_ACQ_REL 4",
    "__ATOMIC_SEQ_CST 5",
    "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 1",
    "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 1",
    "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 1",
    "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1",
};

static const char *const target_macros[] = {
    "__x86_64__ 1",
    "__x86_64 1",
    "__amd64__ 1",
    "__amd64 1",
    "__linux__ 1",
    "__linux 1",
    "__gnu_linux__ 1",
    "__unix__ 1",
    "__unix 1",
    "__ELF__ 1",
    "__LP64__ 1",
    "_LP64 1",
    "__USER_LABEL_PREFIX__",
    "__REGISTER_PREFIX__",
    "__ORDER_LITTLE_ENDIAN__ 1234",
    "__ORDER_BIG_ENDIAN__ 4321",
    "__ORDER_PDP_ENDIAN__ 3412",
    "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__",
    "__FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__",
    "__CHAR_BIT__ 8",
    "__BIGGEST_ALIGNMENT__ 16",
    "__SCHAR_MAX__ 0x7f",
    "__SHRT_MAX__ 0x7fff",
    "__INT_MAX__ 0x7fffffff",
    "__LONG_MAX__ 0x7fffffffffffffffL",
    "__LONG_LONG_MAX__ 0x7fffffffffffffffLL",
    "__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)",
    "__WINT_MIN__ 0U",
    "__SIZEOF_SHORT__ 2",
    "__SIZEOF_INT__ 4",
    "__SIZEOF_LONG__ 8",
    "__SIZEOF_LONG_LONG__ 8",
    "__SIZEOF_POINTER__ 8",
    "__SIZEOF_FLOAT__ 4",
    "__SIZEOF_DOUBLE__ 8",
    "__SIZEOF_LONG_DOUBLE__ 16",
    "__SIZEOF_SIZE_T__ 8",
    "__SIZEOF_PTRDIFF_T__ 8",
    "__SIZEOF_WCHAR_T__ 4",
    "__SIZEOF_WINT_T__ 4",
    "__FLT_RADIX__ 2",
    "__FLT_EVAL_METHOD__ 0",
    "__DECIMAL_DIG__ 21",
};

/* Each gives __NAME_TYPE__ and __NAME_MAX__. */
static const struct {
  const char *names, *type, *maximum;
} integer_types[] = {
    {"INT8", "signed char", "0x7f"},
    {"UINT8", "unsigned char", "0xff"},
    {"INT16", "short int", "0x7fff"},
    {"UINT16 CHAR16", "short unsigned int", "0xffff"},
    {"INT32 WCHAR SIG_ATOMIC", "int", "0x7fffffff"},
    {"UINT32 CHAR32 WINT", "unsigned int", "0xffffffffU"},
    {"INT64 INTMAX INTPTR PTRDIFF", "long int", "0x7fffffffffffffffL"},
    {"UINT64 UINTMAX UINTPTR SIZE", "long unsigned int", "0xffffffffffffffffUL"},
};

/* Each gives __FLT_NAME__, __DBL_NAME__ and __LDBL_NAME__. */
static const struct {
  const char *name, *values[3];
} floating_facts[] = {
    {"MANT_DIG", {"24", "53", "64"}},
    {"DIG", {"6", "15", "18"}},
    {"DECIMAL_DIG", {"9", "17", "21"}},
    {"MIN_EXP", {"(-125)", "(-1021)", "(-16381)"}},
    {"MIN_10_EXP", {"(-37)", "(-307)", "(-4931)"}},
    {"MAX_EXP", {"128", "1024", "16384"}},
    {"MAX_10_EXP", {"38", "308", "4932"}},
    {"MAX", {"0x1.fffffep127F", "0x1.fffffffffffffp1023", "0x1.fffffffffffffffep16383L"}},
    {"MIN", {"0x1p-126F", "0x1p-1022", "0x1p-16382L"}},
    {"EPSILON", {"0x1p-23F", "0x1p-52", "0x1p-63L"}},
    {"DENORM_MIN", {"0x1p-149F", "0x1p-1074", "0x1p-16445L"}},
};

static void define_if(struct writer *out, bool holds, const char *definition) {
  if (holds)
    write_format(out, "#define %s\n", definition);
}

static void write_target_macros(const struct settings *settings, struct writer *out) {
  static const char *const floating_prefixes[] = {"FLT", "DBL", "LDBL"};
  for (size_t i = 0; i < COUNT_OF(compiler_macros); i++)
    define_if(out, true, compiler_macros[i]);
  for (size_t i = 0; i < COUNT_OF(target_macros); i++)
    define_if(out, true, target_macros[i]);
  for (size_t i = 0; i < COUNT_OF(integer_types); i++) {
    struct string name;
    for (struct string rest = string_of(integer_types[i].names);
         string_next_field(&rest, ' ', &name);)
      write_format(out, "#define __%.*s_TYPE__ %s\n#define __%.*s_MAX__ %s\n",
                   STRING_ARGUMENTS(name), integer_types[i].type, STRING_ARGUMENTS(name),
                   integer_types[i].maximum);
  }
  for (size_t i = 0; i < COUNT_OF(floating_facts); i++)
    for (size_t type = 0; type < COUNT_OF(floating_prefixes); type++)
      write_format(out, "#define __%s_%s__ %s\n", floating_prefixes[type], floating_facts[i].name,
                   floating_facts[i].values[type]);
  define_if(out, !settings->is_strict, "linux 1");
  define_if(out, !settings->is_strict, "unix 1");
  define_if(out, settings->char_is_unsigned, "__CHAR_UNSIGNED__ 1");
  define_if(out, settings->code_model != CODE_FOR_FIXED_ADDRESS, "__PIC__ 2");
  define_if(out, settings->code_model != CODE_FOR_FIXED_ADDRESS, "__pic__ 2");
  define_if(out, settings->code_model == CODE_FOR_PIE, "__PIE__ 2");
  define_if(out, settings->code_model == CODE_FOR_PIE, "__pie__ 2");
  define_if(out, true, settings->gnu89_inline ? "__GNUC_GNU_INLINE__ 1" : "__GNUC_STDC_INLINE__ 1");
}

void write_predefined_macros(const struct settings *settings, struct writer *out) {
  static const char *const versions[] = {NULL, "199901L", "201112L", "201710L", "202000L"};
  define_if(out, true, "__STDC__ 1");
  define_if(out, true, settings->is_freestanding ? "__STDC_HOSTED__ 0" : "__STDC_HOSTED__ 1");
  define_if(out, true, "__STDC_UTF_16__ 1");
  define_if(out, true, "__STDC_UTF_32__ 1");
  define_if(out, settings->is_strict, "__STRICT_ANSI__ 1");
  define_if(out, settings->uses_threads, "_REENTRANT 1");
  define_if(out, settings->dialect == DIALECT_ASSEMBLY, "__ASSEMBLER__ 1");
  if (settings->dialect == DIALECT_C && versions[settings->standard])
    write_format(out, "#define __STDC_VERSION__ %s\n", versions[settings->standard]);
  if (settings->dialect == DIALECT_CXX)
    write_format(out, "#define __cplusplus %s\n#define __GNUG__ 4\n#define _GNU_SOURCE 1\n",
                 settings->cxx_version ? settings->cxx_version : "201703L");
  if (!settings->omits_target_macros)
    write_target_macros(settings, out);
}

static void give_number(struct preprocessor *preprocessor, struct token *token, uint64_t value) {
  char digits[FORMAT_NUMBER_ROOM];
  *token = make_token(preprocessor, TOKEN_NUMBER,
                      string_between(digits, format_decimal(digits, value)), token);
}

static void give_string(struct preprocessor *preprocessor, struct token *token, const char *value) {
  struct writer text = {0};
  write_char(&text, '"');
  write_escaped(&text, string_of(value));
  write_char(&text, '"');
  *token = make_token(preprocessor, TOKEN_STRING, writer_text(&text), token);
  writer_release(&text);
}

static void give_path(struct preprocessor *preprocessor, struct token *token, const char *path) {
  struct unit *unit = preprocessor->unit;
  give_string(preprocessor, token, remap_path(unit, &unit->settings.macro_prefix_maps, path));
}

static struct position site_of(const struct preprocessor *preprocessor, const struct token *token) {
  return position_of(preprocessor->unit, outermost_site(preprocessor->unit, token->location));
}

static void expand_file(struct preprocessor *preprocessor, struct token *token) {
  give_path(preprocessor, token, site_of(preprocessor, token).path);
}

static void expand_file_name(struct preprocessor *preprocessor, struct token *token) {
  give_string(preprocessor, token, path_base_name(site_of(preprocessor, token).path));
}

static void expand_base_file(struct preprocessor *preprocessor, struct token *token) {
  give_path(preprocessor, token, preprocessor->unit->path);
}

static void expand_line(struct preprocessor *preprocessor, struct token *token) {
  give_number(preprocessor, token, site_of(preprocessor, token).line);
}

static void expand_counter(struct preprocessor *preprocessor, struct token *token) {
  give_number(preprocessor, token, preprocessor->counter++);
}

static void expand_include_level(struct preprocessor *preprocessor, struct token *token) {
  give_number(preprocessor, token, preprocessor->outer_files.count);
}

/* SOURCE_DATE_EPOCH stands in for the clock, so that builds can be reproduced. */
static void give_time(struct preprocessor *preprocessor, struct token *token, const char *format) {
  const char *epoch = getenv("SOURCE_DATE_EPOCH");
  uint64_t seconds;
  bool is_fixed = epoch && parse_number(epoch, 10, &seconds);
  time_t now = is_fixed ? (time_t)seconds : time(NULL);
  struct tm parts = {0};
  char text[64];
  (is_fixed ? gmtime_r : localtime_r)(&now, &parts);
  give_string(preprocessor, token, strftime(text, sizeof text, format, &parts) ? text : "");
}

static void expand_date(struct preprocessor *preprocessor, struct token *token) {
  give_time(preprocessor, token, "%b %e %Y");
}

static void expand_time(struct preprocessor *preprocessor, struct token *token) {
  give_time(preprocessor, token, "%H:%M:%S");
}

static void expand_timestamp(struct preprocessor *preprocessor, struct token *token) {
  give_time(preprocessor, token, "%a %b %e %H:%M:%S %Y");
}

static void expand_has_include(struct preprocessor *preprocessor, struct token *token) {
  struct token parenthesis;
  if (!preprocessor->file.lexer.in_directive ||
      ++preprocessor->argument_depth > MACRO_NESTING_LIMIT)
    fail_at(preprocessor->unit, token->location, "'%s' belongs in #if, within the nesting limit",
            token->name->text.data);
  expect_unexpanded(preprocessor, &parenthesis, '(', "'(' after __has_include");
  struct header_name name =
      read_header_name(preprocessor, token_is_word(token, "__has_include_next"));
  expect_unexpanded(preprocessor, &parenthesis, ')', "')' after the file name");
  preprocessor->argument_depth--;
  give_number(preprocessor, token, header_exists(preprocessor, &name));
}

/* __has_attribute(NAME) and its kin. */
static void expand_query(struct preprocessor *preprocessor, struct token *token) {
  struct token operand;
  struct string name = {0};
  expect_unexpanded(preprocessor, &operand, '(', "'(' and a name");
  for (; operand.kind != ')'; read_unexpanded(preprocessor, &operand)) {
    if (operand.kind == TOKEN_END)
      fail_at(preprocessor->unit, token->location, "expected ')' after the name");
    name = token_text(&operand);
  }
  bool answer = token_is_word(token, "__has_builtin")
                    ? preprocessor->has_builtin(name)
                    : token_is_word(token, "__has_attribute") && preprocessor->has_attribute(name);
  give_number(preprocessor, token, answer);
}

static const struct {
  const char *name;
  builtin_macro *expand;
} builtin_macros[] = {
    {"__FILE__", expand_file},
    {"__FILE_NAME__", expand_file_name},
    {"__BASE_FILE__", expand_base_file},
    {"__LINE__", expand_line},
    {"__COUNTER__", expand_counter},
    {"__INCLUDE_LEVEL__", expand_include_level},
    {"__DATE__", expand_date},
    {"__TIME__", expand_time},
    {"__TIMESTAMP__", expand_timestamp},
    {"__has_include", expand_has_include},
    {"__has_include_next", expand_has_include},
    {"__has_attribute", expand_query},
    {"__has_c_attribute", expand_query},
    {"__has_cpp_attribute", expand_query},
    {"__has_builtin", expand_query},
    {"_Pragma", expand_pragma_operator},
};

void define_builtin_macros(struct preprocessor *preprocessor) {
  for (size_t i = 0; i < COUNT_OF(builtin_macros); i++) {
    struct macro *macro = ARENA_NEW(&preprocessor->unit->arena, struct macro);
    macro->name = intern_text(preprocessor->unit, builtin_macros[i].name);
    macro->builtin = builtin_macros[i].expand;
    macro->name->macro = macro;
  }
}

/* The enumerations of DWARF 5, section 7, and those added since, in the words that the dumps use.
 */
#include "binutils/dwarf_dump/meanings.h"

#include "bfdlite/dwarf/constants.h"
#include "binutils/dwarf_dump/text.h"

static const char *const language_words[] = {
    NULL,
    "ANSI C",
    "non-ANSI C",
    "Ada",
    "C++",
    "Cobol 74",
    "Cobol 85",
    "FORTRAN 77",
    "Fortran 90",
    "ANSI Pascal",
    "Modula 2",
    "Java",
    "ANSI C99",
    "ADA 95",
    "Fortran 95",
    "PLI",
    "Objective C",
    "Objective C++",
    "Unified Parallel C",
    "D",
    "Python",
    "OpenCL",
    "Go",
    "Modula 3",
    "Haskell",
    "C++03",
    "C++11",
    "OCaml",
    "Rust",
    "C11",
    "Swift",
    "Julia",
    "Dylan",
    "C++14",
    "Fortran 03",
    "Fortran 08",
    "RenderScript",
    NULL,
    NULL,
    NULL,
    NULL,
    NULL,
    "C++17",
    "C++20",
    "C17",
    "Fortran 18",
    "Ada 2005",
    "Ada 2012",
    "Hip",
    "Assembler",
    "C Sharp",
    "Mojo",
    "GLSL",
    "GLSL_ES",
    "HLSL",
    "OpenCL C++",
    "C++ for OpenCL",
    "SYCL",
    "C++23",
    "Odin",
    "P4",
    "Metal",
    "C23",
    "Fortran 23",
    "Ruby",
    "Move",
    "Hylo",
};
static const char *const language_name_words[] = {
    NULL,
    "Ada",
    "BLISS",
    "C",
    "C_plus_plus",
    "Cobol",
    "Crystal",
    "D",
    "Dylan",
    "Fortran",
    "Go",
    "Haskell",
    "Java",
    "Julia",
    "Kotlin",
    "Modula2",
    "Modula3",
    "ObjC",
    "ObjC_plus_plus",
    "OCaml",
    "OpenCL_C",
    "Pascal",
    "PLI",
    "Python",
    "RenderScript",
    "Rust",
    "Swift",
    "UPC",
    "Zig",
    "Assembly",
    "C_sharp",
    "Mojo",
    "GLSL",
    "GLSL_ES",
    "HLSL",
    "OpenCL_CPP",
    "CPP_for_OpenCL",
    "SYCL",
    "Ruby",
    "Move",
    "Hylo",
    "HIP",
    "Odin",
    "P4",
    "Metal",
    NULL,
    "Algol68",
};
static const char *const encoding_words[] = {
    "void",           "machine address", "boolean",  "complex float", "float",
    "signed",         "signed char",     "unsigned", "unsigned char", "imaginary float",
    "packed_decimal", "numeric_string",  "edited",   "signed_fixed",  "unsigned_fixed",
    "decimal float",  "unicode string",  "UCS",      "ASCII"};
static const char *const inline_words[] = {
    "not inlined", "inlined", "declared as inline but ignored", "declared as inline and inlined"};
static const char *const accessibility_words[] = {NULL, "public", "protected", "private"};
static const char *const visibility_words[] = {NULL, "local", "exported", "qualified"};
static const char *const virtuality_words[] = {"none", "virtual", "pure_virtual"};
static const char *const identifier_case_words[] = {"case_sensitive", "up_case", "down_case",
                                                    "case_insensitive"};
static const char *const calling_convention_words[] = {NULL,     "normal",      "program",
                                                       "nocall", "pass by ref", "pass by value"};
static const char *const ordering_words[] = {"row major", "column major"};
static const char *const decimal_sign_words[] = {NULL,
                                                 "unsigned",
                                                 "leading overpunch",
                                                 "trailing overpunch",
                                                 "leading separate",
                                                 "trailing separate"};
static const char *const endianity_words[] = {"default", "big", "little"};
static const char *const defaulted_words[] = {"no", "in class", "out of class"};

#define WORDS(array) array, COUNT_OF(array)

/* The texts for values that have no word are patterns for WRITE_NUMBERS. */
static const struct enumeration {
  uint16_t attribute;
  const char *const *words;
  size_t word_count;
  const char *unknown;
  uint16_t first_user_value, last_user_value;
  const char *user_defined;
} enumerations[] = {
    {DW_AT_language, WORDS(language_words), "(unknown: %#x)", 0x8000, 0xffff,
     "(implementation defined: %#x)"},
    {DW_AT_language_name, WORDS(language_name_words),
     .unknown = "(Unknown AT_language_name value: %x)"},
    {DW_AT_language_version, NULL, 0, .unknown = "(%u)"},
    {DW_AT_encoding, WORDS(encoding_words), "(unknown type)", 0x80, 0xff, "(user defined type)"},
    {DW_AT_inline, WORDS(inline_words), .unknown = "  (Unknown inline attribute value: %#x)"},
    {DW_AT_accessibility, WORDS(accessibility_words), .unknown = "(unknown accessibility)"},
    {DW_AT_visibility, WORDS(visibility_words), .unknown = "(unknown visibility)"},
    {DW_AT_virtuality, WORDS(virtuality_words), .unknown = "(unknown virtuality)"},
    {DW_AT_identifier_case, WORDS(identifier_case_words), .unknown = "(unknown case)"},
    {DW_AT_calling_convention, WORDS(calling_convention_words), "(unknown convention)", 0x40, 0xff,
     "(user defined)"},
    {DW_AT_ordering, WORDS(ordering_words), .unknown = ""},
    {DW_AT_decimal_sign, WORDS(decimal_sign_words), .unknown = "(unrecognised)"},
    {DW_AT_endianity, WORDS(endianity_words), "(unknown endianity)", 0x40, 0xff,
     "(user specified)"},
    {DW_AT_defaulted, WORDS(defaulted_words), .unknown = "(unrecognised)"},
};

static const struct {
  uint16_t attribute, value;
  const char *word;
} vendor_words[] = {
    {DW_AT_language, DW_LANG_Mips_Assembler, "MIPS assembler"},
    {DW_AT_language, 0x8765, "Unified Parallel C"},
    {DW_AT_calling_convention, 0x40, "Rensas SH"},
    {DW_AT_calling_convention, 0x41, "Borland fastcall i386"},
    {DW_AT_ordering, 0xff, "undefined"},
    {DW_AT_encoding, 0x80, "HP_float80"},
    {DW_AT_encoding, 0x81, "HP_complex_float80"},
    {DW_AT_encoding, 0x82, "HP_float128"},
    {DW_AT_encoding, 0x83, "HP_complex_float128"},
    {DW_AT_encoding, 0x84, "HP_floathpintel"},
    {DW_AT_encoding, 0x85, "HP_imaginary_float80"},
    {DW_AT_encoding, 0x86, "HP_imaginary_float128"},
};

const struct enumeration *enumeration_of(unsigned attribute) {
  for (size_t i = 0; i < COUNT_OF(enumerations); i++)
    if (enumerations[i].attribute == attribute)
      return &enumerations[i];
  return NULL;
}

static const char *word_for(const struct enumeration *enumeration, uint64_t value) {
  if (value < enumeration->word_count)
    return enumeration->words[value];
  for (size_t i = 0; i < COUNT_OF(vendor_words); i++)
    if (vendor_words[i].attribute == enumeration->attribute && vendor_words[i].value == value)
      return vendor_words[i].word;
  return NULL;
}

void write_language(struct writer *out, uint64_t language) {
  const char *word = word_for(enumeration_of(DW_AT_language), language);
  if (word)
    write_text(out, word);
  else
    WRITE_NUMBERS(out, "unknown: %#x", language);
}

void write_meaning(struct writer *out, const struct enumeration *enumeration, uint64_t value) {
  const char *word = word_for(enumeration, value);
  write_char(out, '\t');
  if (word) {
    write_char(out, '(');
    write_text(out, word);
    write_char(out, ')');
  } else {
    bool is_user_defined = enumeration->user_defined && value >= enumeration->first_user_value &&
                           value <= enumeration->last_user_value;
    WRITE_NUMBERS(out, is_user_defined ? enumeration->user_defined : enumeration->unknown, value);
  }
}

/* The kinds of source that the driver knows, by name and by suffix. */
#include "cc/driver/request.h"

static const struct language languages[] = {
    {"c", "c", DIALECT_C, false, false},
    {"c-header", "h", DIALECT_C, false, true},
    {"cpp-output", "i", DIALECT_C, true, false},
    {"assembler", "s", DIALECT_ASSEMBLY, true, false},
    {"assembler-with-cpp", "S sx", DIALECT_ASSEMBLY, false, false},
    {"c++", "cc cp cxx cpp CPP c++ C", DIALECT_CXX, false, false},
    {"c++-header", "hh H hp hxx hpp HPP h++ tcc", DIALECT_CXX, false, true},
    {"c++-cpp-output", "ii", DIALECT_CXX, true, false},
};

const struct language *language_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(languages); i++)
    if (same_text(languages[i].name, name))
      return &languages[i];
  return NULL;
}

const struct language *language_of_file(const char *path) {
  const char *dot = strrchr(path_base_name(path), '.');
  for (size_t i = 0; dot && i < COUNT_OF(languages); i++) {
    struct string rest = string_of(languages[i].suffixes);
    for (struct string suffix; string_next_field(&rest, ' ', &suffix);)
      if (string_is(suffix, dot + 1))
        return &languages[i];
  }
  return NULL;
}

#include "binutils/gcov/filter.h"

#include "binutils/gcov/settings.h"
#include "binutils/gcov/text.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/options.h"

#include <regex.h>

struct filter {
  regex_t *pattern;
  bool includes;
};

static struct VECTOR(struct filter) filters;

void add_filter(const char *pattern, bool includes) {
  struct filter filter = {allocate(1, sizeof(regex_t)), includes};
  int failure = regcomp(filter.pattern, pattern, REG_EXTENDED | REG_NOSUB);
  if (failure) {
    struct error error;
    regerror(failure, filter.pattern, error.message, sizeof error.message);
    usage_error("'%s' is not a regular expression: %s", pattern, error.message);
  }
  VECTOR_PUSH(&filters, filter);
}

bool has_filters(void) { return filters.count != 0; }

bool filters_admit(struct string name) {
  if (!has_filters())
    return true;
  struct writer text = {0};
  write_function_name(&text, name, settings.filters_demangled);
  bool is_admitted = !filters.items[0].includes;
  for (size_t i = 0; i < filters.count; i++)
    if (regexec(filters.items[i].pattern, writer_c_string(&text), 0, NULL, 0) == 0)
      is_admitted = filters.items[i].includes;
  writer_release(&text);
  return is_admitted;
}

/* Takes the input as a name in each scheme, with and without the options that change its parse. */
#include "bfdlite/demangle/demangle.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct demangle_options choices[] = {
      {.style = DEMANGLE_AUTO, .no_parameters = true},
      {.style = DEMANGLE_AUTO, .verbose = true, .types = true, .no_recurse_limit = true},
  };
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    struct writer out = {0};
    bool decoded = demangle_symbol(&out, (struct string){(const char *)data, size}, &choices[i]);
    if (!decoded && writer_text(&out).length)
      abort();
    writer_release(&out);
  }
  return 0;
}

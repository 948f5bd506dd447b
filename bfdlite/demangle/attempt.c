#include "bfdlite/demangle/attempt.h"

#include "support/memory.h"

#include <stdlib.h>

_Noreturn void attempt_give_up(struct attempt *attempt) { longjmp(attempt->escape, 1); }

void attempt_make_room(struct attempt *attempt, size_t size) {
  size_t length = emitted_length(attempt);
  require(attempt, size <= DEMANGLE_OUTPUT_LIMIT - length);
  attempt->start = memcpy(allocate(DEMANGLE_OUTPUT_LIMIT, 1), attempt->local_text, length);
  attempt->pos = attempt->start + length;
  attempt->end = attempt->start + DEMANGLE_OUTPUT_LIMIT;
}

/* setjmp has a function of its own, since longjmp can clobber the variables of its caller. */
static bool runs_to_end(struct attempt *attempt, decoder *decode, void *context) {
  if (setjmp(attempt->escape))
    return false;
  decode(attempt, context);
  return true;
}

bool attempt_decoding(struct writer *out, const struct demangle_options *options, decoder *decode,
                      void *context) {
  struct attempt attempt;
  attempt.options = options;
  attempt.start = attempt.pos = attempt.local_text;
  attempt.end = attempt.local_text + sizeof attempt.local_text;
  attempt.depth = attempt.steps = 0;
  bool decoded = runs_to_end(&attempt, decode, context);
  if (decoded)
    write_bytes(out, attempt.start, emitted_length(&attempt));
  if (attempt.start != attempt.local_text)
    free(attempt.start);
  return decoded;
}

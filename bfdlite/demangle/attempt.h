/* One attempt to decode a name: its text so far, and its limits. A name is decoded whole or not at
   all, so the first fault abandons the attempt, and no decoder has to pass failure upward. */
#ifndef BINLITE_BFDLITE_DEMANGLE_ATTEMPT_H
#define BINLITE_BFDLITE_DEMANGLE_ATTEMPT_H

#include "bfdlite/demangle/demangle.h"

#include <setjmp.h>

enum { ATTEMPT_LOCAL_TEXT = 8 << 10 };

struct attempt {
  const struct demangle_options *options;
  char *start, *pos, *end;
  unsigned depth, steps;
  jmp_buf escape;
  char local_text[ATTEMPT_LOCAL_TEXT]; /* Longer text is copied, once, to the heap. */
};

typedef void decoder(struct attempt *attempt, void *context);

/* Runs DECODE. Unless it gives up, writes its text to OUT. */
bool attempt_decoding(struct writer *out, const struct demangle_options *options, decoder *decode,
                      void *context);

_Noreturn void attempt_give_up(struct attempt *attempt);
void attempt_make_room(struct attempt *attempt, size_t size);

static inline void require(struct attempt *attempt, bool condition) {
  if (UNLIKELY(!condition))
    attempt_give_up(attempt);
}

/* Every cycle of calls passes through these two, which bound both the stack and the time. */
static inline void descend(struct attempt *attempt) {
  require(attempt, ++attempt->depth <= DEMANGLE_DEPTH_LIMIT);
  require(attempt, ++attempt->steps <= DEMANGLE_WORK_LIMIT);
}

static inline void ascend(struct attempt *attempt) { attempt->depth--; }

static inline char *emit_room(struct attempt *attempt, size_t size) {
  if (UNLIKELY((size_t)(attempt->end - attempt->pos) < size))
    attempt_make_room(attempt, size);
  return attempt->pos;
}

static inline void emit_string(struct attempt *attempt, struct string text) {
  attempt->pos = format_bytes(emit_room(attempt, text.length), text.data, text.length);
}

static ALWAYS_INLINE void emit(struct attempt *attempt, const char *text) {
  emit_string(attempt, string_of(text));
}

static inline void emit_char(struct attempt *attempt, char character) {
  emit_string(attempt, (struct string){&character, 1});
}

static inline void emit_decimal(struct attempt *attempt, uint64_t value) {
  attempt->pos = format_decimal(emit_room(attempt, FORMAT_NUMBER_ROOM), value);
}

static inline void emit_hex(struct attempt *attempt, uint64_t value) {
  attempt->pos = format_hex(emit_room(attempt, FORMAT_NUMBER_ROOM), value);
}

static inline size_t emitted_length(const struct attempt *attempt) {
  return (size_t)(attempt->pos - attempt->start);
}

/* Manglings are ASCII in every locale. */
static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }
static inline bool is_lower(char character) { return character >= 'a' && character <= 'z'; }
static inline bool is_upper(char character) { return character >= 'A' && character <= 'Z'; }

static inline bool is_one_of(char character, const char *choices) {
  return character && strchr(choices, character);
}

#endif

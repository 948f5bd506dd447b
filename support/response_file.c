/* @FILE on a command line: words split at white space, with quotes and backslashes. */
#include "support/options.h"

#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/memory.h"

#include <ctype.h>
#include <errno.h>

enum { NESTING_LIMIT = 64, WORD_LIMIT = 1 << 24 };

static void add_word(struct string_list *words, const char *word, unsigned depth);

/* Copies one word from *FROM to TO, with its NUL, and returns the end of the copy. */
static char *copy_word(const char **from, char *to) {
  const char *at = *from;
  char quote = 0;
  for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
    if (*at == '\\' && at[1])
      *to++ = *++at;
    else if (*at == quote)
      quote = 0;
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
    else
      *to++ = *at;
  }
  *from = at;
  *to = '\0';
  return to + 1;
}

/* The words live until the program ends, as argv does. */
static void add_words_in(struct string_list *words, struct string text, unsigned depth) {
  char *storage = allocate(text.length + 1, 1);
  for (const char *at = text.data; *at;) {
    if (isspace((unsigned char)*at)) {
      at++;
      continue;
    }
    const char *word = storage;
    storage = copy_word(&at, storage);
    add_word(words, word, depth);
  }
}

static void add_word(struct string_list *words, const char *word, unsigned depth) {
  if (words->count == WORD_LIMIT)
    fatal("the command line is longer than the limit of %d words", WORD_LIMIT);
  if (word[0] != '@') {
    VECTOR_PUSH(words, word);
    return;
  }
  struct input_file file;
  struct string text;
  struct error error;
  if (!text_input_open(&file, word + 1, &text, &error)) {
    /* A word that names no file is an ordinary one that happens to start with @. */
    if (errno == EISDIR || !input_is_absent(word + 1))
      fatal("%s: %s", word, error.message);
    VECTOR_PUSH(words, word);
    return;
  }
  if (depth == NESTING_LIMIT)
    fatal("%s: option files are nested deeper than the limit of %d", word, NESTING_LIMIT);
  add_words_in(words, text, depth + 1);
  input_close(&file);
}

struct string_list expand_arguments(int argc, char **argv) {
  struct string_list words = {0};
  for (int i = 1; i < argc; i++)
    add_word(&words, argv[i], 0);
  return words;
}

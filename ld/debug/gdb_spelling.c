#include "ld/debug/gdb_spelling.h"

#include "support/bits.h"
#include "support/compiler.h"
#include "support/format.h"

#define LEADING_CONST "const "
#define TRAILING_CONST " const"
#define CONVERSION "operator "

/* Nothing is written that has not been read, so the new name is never the longer one. */
struct respelling {
  const char *in;
  char *out;
  /* A bit for each open bracket, with the innermost lowest. It is set while the type there has lost
     its leading const. */
  uint64_t owes_const;
};

static bool take(struct respelling *text, const char *words) {
  if (*text->in != *words || !starts_with(text->in, words))
    return false;
  text->in += strlen(words);
  return true;
}

static void start_type(struct respelling *text) {
  static const struct {
    const char *gcc, *gdb;
  } integers[] = {
      {"long int", "long"},           {"long unsigned int", "unsigned long"},
      {"long long int", "long long"}, {"long long unsigned int", "unsigned long long"},
      {"short int", "short"},         {"short unsigned int", "unsigned short"},
  };
  text->owes_const |= take(text, LEADING_CONST);
  bool may_be_integer = *text->in == 'l' || (text->in[0] == 's' && text->in[1] == 'h');
  for (size_t i = 0; may_be_integer && i < COUNT_OF(integers); i++)
    if (take(text, integers[i].gcc))
      text->out = format_text(text->out, integers[i].gdb);
}

/* The blank of "> >" goes, but that of "int [2]" or "int (*)()" stays. */
static void end_type(struct respelling *text) {
  if (!(text->owes_const & 1))
    return;
  bool had_blank = text->out[-1] == ' ';
  text->out = format_text(text->out - had_blank, TRAILING_CONST);
  if (had_blank && *text->in != '>')
    *text->out++ = ' ';
  text->owes_const--;
}

static void copy_punctuation(struct respelling *text) {
  char mark = *text->in;
  if (mark != '<' && (mark != '(' || !starts_with(text->in, "(anonymous")))
    end_type(text);
  *text->out++ = *text->in++;
  if (mark == '<' || mark == '(')
    text->owes_const <<= 1;
  else if (mark == '>' || mark == ')')
    text->owes_const >>= 1;
  if (mark == ',' && *text->in == ' ')
    *text->out++ = *text->in++;
  if (mark == '<' || mark == '(' || mark == ',')
    start_type(text);
}

static void respell_up_to(struct respelling *text, const char *end) {
  while (text->in < end) {
    size_t length = min_u64(strcspn(text->in, "<>(),*&["), (size_t)(end - text->in));
    text->out = format_bytes(text->out, text->in, length);
    text->in += length;
    if (text->in < end)
      copy_punctuation(text);
  }
}

struct string spell_for_gdb(struct arena *arena, struct string name) {
  /* gdb keeps gcc's spelling of a name that it cannot parse, such as one with a lambda. */
  if (!strchr(name.data, ' ') || !(strstr(name.data, LEADING_CONST) || strstr(name.data, " int")) ||
      strstr(name.data, "<lambda") || strstr(name.data, "<unnamed"))
    return name;
  char *start = arena_allocate(arena, name.length + 1);
  struct respelling text = {.in = name.data, .out = start};
  const char *conversion = strstr(name.data, CONVERSION);
  if (conversion) {
    respell_up_to(&text, conversion + strlen(CONVERSION));
    start_type(&text);
  }
  respell_up_to(&text, name.data + name.length);
  end_type(&text);
  return string_between(start, text.out);
}

/* Defining and calling macros, and repeating text. */
#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/messages.h"

enum { PARAMETER_LIMIT = 1000 };

struct macro {
  struct string name;
  struct body body;
  struct parameter *parameters;
  size_t parameter_count;
  uint64_t call_count;
};

/* In the scratch text. */
static struct string lowered(struct assembler *as, struct string name) {
  writer_clear(&as->scratch);
  char *copy = writer_reserve(&as->scratch, name.length);
  for (size_t i = 0; i < name.length; i++)
    copy[i] = lower_case(name.data[i]);
  return (struct string){copy, name.length};
}

/* Every mnemonic might be a macro's name. Its length and its ends rule out most, in either case. */
static uint64_t *shape_word(struct macros *macros, struct string name) {
  return &macros->shapes[(unsigned char)name.data[0] % NAME_SHAPE_WORDS];
}

static uint64_t shape_bit(struct string name) {
  return UINT64_C(1) << (name.length * 5 + (unsigned char)name.data[name.length - 1] % 32) % 64;
}

static void start_expansion(struct macros *macros) {
  macros->parameters.count = 0;
  macros->counter = 0;
  writer_clear(&macros->values);
  writer_clear(&macros->expansion);
}

static struct parameter *find_parameter(struct macros *macros, struct string name) {
  for (size_t i = 0; i < macros->parameters.count; i++)
    if (string_equal(macros->parameters.items[i].name, name))
      return &macros->parameters.items[i];
  return NULL;
}

/* NAME[:req | :vararg][=DEFAULT]. Returns its end, or null after an error. */
static const char *read_parameter(struct assembler *as, const char *text) {
  struct macros *macros = &as->macros;
  struct parameter parameter = {.name = string_between(text, end_of_name(as, text))};
  text += parameter.name.length;
  bool is_qualified = *text == ':';
  if (is_qualified) {
    struct string qualifier = string_between(text + 1, end_of_name(as, text + 1));
    parameter.is_required = string_is(qualifier, "req");
    parameter.takes_rest = string_is(qualifier, "vararg");
    text += 1 + qualifier.length;
  }
  if (*text == '=') {
    writer_clear(&macros->values);
    text = take_argument(as, text + 1);
    parameter.fallback = writer_text(&macros->values);
    if (parameter.fallback.length)
      parameter.fallback.data = arena_copy_string(&as->arena, parameter.fallback);
  }
  bool follows_rest = macros->parameters.count && VECTOR_LAST(&macros->parameters).takes_rest;
  if (!parameter.name.length || follows_rest ||
      (is_qualified && !parameter.is_required && !parameter.takes_rest))
    error_in_statement(as, "bad parameter list");
  else if (find_parameter(macros, parameter.name))
    error_in_statement(as, "there is already a parameter `%.*s'", STRING_ARGUMENTS(parameter.name));
  else if (macros->parameters.count == PARAMETER_LIMIT)
    error_in_statement(as, "a macro has a limit of %d parameters", PARAMETER_LIMIT);
  VECTOR_PUSH(&macros->parameters, parameter);
  return as->statement_failed ? NULL : text;
}

static void read_parameters(struct assembler *as, struct macro *macro) {
  struct macros *macros = &as->macros;
  start_expansion(macros);
  const char *text = arena_copy_string(&as->arena, string_of(take_tidied_text(as)));
  while (text && *(text = after_argument_separator(text)))
    text = read_parameter(as, text);
  macro->parameter_count = macros->parameters.count;
  if (macro->parameter_count)
    macro->parameters = arena_copy(&as->arena, macros->parameters.items,
                                   macro->parameter_count * sizeof *macro->parameters);
}

static void directive_macro(struct assembler *as, int unused) {
  (void)unused;
  struct macro *macro = ARENA_NEW(&as->arena, struct macro);
  if (expect_name(as, &macro->name))
    read_parameters(as, macro);
  if (!take_body(as, MACRO_BODY, &macro->body) || as->statement_failed)
    return;
  if (find_directive(as, macro->name)) {
    warn_in_statement(as, "attempt to redefine pseudo-op `%.*s' ignored",
                      STRING_ARGUMENTS(macro->name));
    return;
  }
  struct string key = string_of(arena_copy_string(&as->arena, lowered(as, macro->name)));
  *shape_word(&as->macros, macro->name) |= shape_bit(macro->name);
  struct name_entry *entry = name_map_insert(&as->macros.by_name, key);
  if (entry->pointer)
    error_in_statement(as, "macro `%.*s' was already defined", STRING_ARGUMENTS(macro->name));
  else
    entry->pointer = macro;
}

static void directive_purgem(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  while (expect_name(as, &name)) {
    struct name_entry *entry = name_map_find(&as->macros.by_name, lowered(as, name));
    if (entry && entry->pointer)
      entry->pointer = NULL;
    else
      warn_in_statement(as, "attempt to purge non-existing macro `%.*s'", STRING_ARGUMENTS(name));
    if (!take(as, ','))
      return;
  }
}

/* Returns the end of the argument. */
static const char *bind(struct assembler *as, struct parameter *parameter, const char *text) {
  struct writer *values = &as->macros.values;
  parameter->value_start = writer_text(values).length;
  if (parameter->takes_rest) {
    write_text(values, text);
    text += strlen(text);
  } else {
    text = take_argument(as, text);
  }
  parameter->value_length = writer_text(values).length - parameter->value_start;
  return text;
}

/* Arguments come in order, and after them any that are named, as in `size=4`. In .altmacro mode,
   none is named. */
static bool bind_arguments(struct assembler *as, const char *text) {
  struct macros *macros = &as->macros;
  for (size_t position = 0; *text; text = after_argument_separator(text)) {
    struct string name = string_between(text, end_of_name(as, text));
    if (!macros->is_alternate && name.length && text[name.length] == '=' &&
        text[name.length + 1] != '=') {
      struct parameter *named = find_parameter(macros, name);
      if (!named) {
        error_in_statement(as, "the macro has no parameter `%.*s'", STRING_ARGUMENTS(name));
        return false;
      }
      text = bind(as, named, text + name.length + 1);
      position = SIZE_MAX;
    } else if (position < macros->parameters.count) {
      text = bind(as, &macros->parameters.items[position++], text);
    } else {
      error_in_statement(as, position == SIZE_MAX ? "can't mix positional and keyword arguments"
                                                  : "too many positional arguments");
      return false;
    }
  }
  return !as->statement_failed;
}

static bool bind_defaults(struct assembler *as) {
  struct macros *macros = &as->macros;
  for (size_t i = 0; i < macros->parameters.count; i++) {
    struct parameter *parameter = &macros->parameters.items[i];
    if (parameter->value_length)
      continue;
    if (parameter->is_required)
      error_in_statement(as, "missing value for required parameter `%.*s'",
                         STRING_ARGUMENTS(parameter->name));
    parameter->value_start = writer_text(&macros->values).length;
    parameter->value_length = parameter->fallback.length;
    write_string(&macros->values, parameter->fallback);
  }
  return !as->statement_failed;
}

bool call_macro(struct assembler *as, struct string name) {
  struct macros *macros = &as->macros;
  if (!(*shape_word(macros, name) & shape_bit(name)))
    return false;
  const struct name_entry *entry = name_map_find(&macros->by_name, lowered(as, name));
  struct macro *macro = entry ? entry->pointer : NULL;
  if (!macro)
    return false;
  start_expansion(macros);
  for (size_t i = 0; i < macro->parameter_count; i++)
    VECTOR_PUSH(&macros->parameters, macro->parameters[i]);
  if (!bind_arguments(as, take_tidied_text(as)) || !bind_defaults(as))
    return true;
  macros->counter = macro->call_count++;
  substitute_parameters(as, macro->body.text);
  macros->call_count++;
  source_expand(as, SOURCE_MACRO, macro->name, writer_text(&macros->expansion), &macro->body);
  return true;
}

static void repeat_with_counter(struct assembler *as, const struct body *body, uint64_t count) {
  struct macros *macros = &as->macros;
  source_check_expansion(as, count);
  for (start_expansion(macros); macros->counter < count; macros->counter++) {
    substitute_counter(as, body->text);
    source_check_expansion(as, writer_text(&macros->expansion).length);
  }
  source_expand(as, SOURCE_REPETITION, string_of(".rept"), writer_text(&macros->expansion), body);
}

static void directive_rept(struct assembler *as, int unused) {
  (void)unused;
  int64_t count;
  struct body body;
  if (parse_constant(as, &count) && count < 0)
    error_in_statement(as, "negative count for .rept");
  if (!take_body(as, REPETITION_BODY, &body) || as->statement_failed)
    return;
  if (body.has_counter)
    repeat_with_counter(as, &body, (uint64_t)count);
  else
    source_repeat(as, &body, (uint64_t)count);
}

/* For .irpc. Blanks count only between quotes, and the quotes never do. */
static const char *next_character(const char *text, bool *is_quoted) {
  for (; *text == '"' || (*text == ' ' && !*is_quoted); text++)
    *is_quoted ^= *text == '"';
  return text;
}

static const char *bind_character(struct macros *macros, const char *text, bool *is_quoted) {
  macros->parameters.items[0].value_length = *text != '\0';
  if (*text)
    write_char(&macros->values, *text++);
  return next_character(text, is_quoted);
}

/* .irp NAME, VALUE, ... and .irpc NAME, CHARACTERS */
static void directive_irp(struct assembler *as, int by_character) {
  struct macros *macros = &as->macros;
  struct parameter parameter = {0};
  struct body body;
  expect_name(as, &parameter.name);
  const char *text = after_argument_separator(take_tidied_text(as));
  if (!take_body(as, REPETITION_BODY, &body) || as->statement_failed)
    return;
  bool is_quoted = false;
  /* No operand is one round with nothing, but an empty string is no round. */
  if (by_character && *text && !*(text = next_character(text, &is_quoted)))
    return;
  start_expansion(macros);
  do {
    macros->parameters.count = 0;
    VECTOR_PUSH(&macros->parameters, parameter);
    writer_clear(&macros->values);
    text = by_character ? bind_character(macros, text, &is_quoted)
                        : after_argument_separator(bind(as, macros->parameters.items, text));
    substitute_parameters(as, body.text);
    macros->counter++;
    source_check_expansion(as, writer_text(&macros->expansion).length);
  } while (*text);
  source_expand(as, SOURCE_REPETITION, string_of(by_character ? ".irpc" : ".irp"),
                writer_text(&macros->expansion), &body);
}

static void directive_exitm(struct assembler *as, int unused) {
  (void)unused;
  if (!source_exit_expansion(as))
    warn_in_statement(as, "ignoring macro exit outside a macro definition");
}

static void directive_stray_end(struct assembler *as, int kind) {
  warn_in_statement(as, kind == MACRO_BODY ? ".endm encountered without preceding .macro"
                                           : ".endr encountered without preceding .rept or .irp");
}

static void directive_altmacro(struct assembler *as, int is_alternate) {
  as->macros.is_alternate = is_alternate;
}

const struct directive macro_directives[] = {
    {".macro", directive_macro, 0},
    {".endm", directive_stray_end, MACRO_BODY},
    {".exitm", directive_exitm, 0},
    {".mexit", directive_exitm, 0},
    {".purgem", directive_purgem, 0},
    {".altmacro", directive_altmacro, true},
    {".noaltmacro", directive_altmacro, false},
    {".rept", directive_rept, 0},
    {".rep", directive_rept, 0},
    {".irp", directive_irp, false},
    {".irep", directive_irp, false},
    {".irpc", directive_irp, true},
    {".irepc", directive_irp, true},
    {".endr", directive_stray_end, REPETITION_BODY},
    {0},
};

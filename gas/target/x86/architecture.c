#include "gas/target/x86/architecture.h"

#include "gas/lexer.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "opcodes/x86/feature_numbers.h"

struct x86_saved_processor {
  struct x86_saved_processor *next;
  struct x86_processor_choice choice;
  uint8_t mode;
};

static void choose_nops(struct x86_processor_choice *choice,
                        const struct x86_architecture *architecture) {
  choice->nops = feature_set_has(&architecture->features, X86_FEATURE_NOP)
                     ? X86_NOPS_LONG
                     : X86_NOPS_FOR_ANY_PROCESSOR;
}

static bool choose_processor(struct x86_processor_choice *choice, struct string name) {
  if (string_is(name, "default")) {
    *choice = (struct x86_processor_choice){0};
    return true;
  }
  if (!x86_architecture_of(name, &choice->architecture))
    return false;
  choice->is_restricted = true;
  choose_nops(choice, &choice->architecture);
  return true;
}

static bool choose_extension(struct x86_processor_choice *choice, struct string name) {
  if (!choice->is_restricted)
    choice->architecture = x86_full_architecture();
  choice->is_restricted = true;
  if (string_is(name, "nop"))
    choice->nops = X86_NOPS_LONG;
  return x86_architecture_extend(&choice->architecture, name);
}

/* -march=[CPU][,][+EXTENSION]... */
void x86_option_march(const struct option_row *row, const char *argument) {
  struct x86_processor_choice *choice = &x86_command_line.processor;
  struct string rest = string_of(argument), name = {0};
  string_next_field(&rest, '+', &name);
  name.length -= name.length && name.data[name.length - 1] == ',';
  bool is_known = name.length ? choose_processor(choice, name) : rest.length > 0;
  while (is_known && string_next_field(&rest, '+', &name))
    is_known = choose_extension(choice, name);
  if (!is_known)
    usage_error("invalid -%s= option: `%.*s'", row->names, STRING_ARGUMENTS(name));
}

/* Tuning chooses only the padding, and only where no processor has been named. */
void x86_option_mtune(const struct option_row *row, const char *argument) {
  struct x86_architecture architecture;
  if (!x86_architecture_of(string_of(argument), &architecture))
    usage_error("invalid -%s= option: `%s'", row->names, argument);
  if (!x86_command_line.processor.is_restricted || !x86_command_line.processor.nops)
    choose_nops(&x86_command_line.processor, &architecture);
}

static bool has_mode(const struct x86_processor_choice *choice, unsigned mode) {
  return !choice->is_restricted || choice->architecture.bits >= mode;
}

static void tell_encoder(struct x86_settings *settings) {
  const struct x86_processor_choice *choice = &settings->processor;
  settings->encoder.architecture = choice->is_restricted ? &choice->architecture : NULL;
}

void x86_start_architecture(struct assembler *as) {
  struct x86_settings *settings = x86_settings(as);
  if (!has_mode(&settings->processor, x86_mode(as)))
    usage_error("%u-bit mode is not supported on the processor that -march names", x86_mode(as));
  tell_encoder(settings);
}

static void push_processor(struct assembler *as) {
  struct x86_settings *settings = x86_settings(as);
  const struct x86_saved_processor saved = {settings->saved_processors, settings->processor,
                                            (uint8_t)x86_mode(as)};
  settings->saved_processors = arena_copy(&as->arena, &saved, sizeof saved);
}

static bool pop_processor(struct assembler *as, struct x86_processor_choice *choice) {
  const struct x86_saved_processor *saved = x86_settings(as)->saved_processors;
  if (!saved)
    return REJECT(as, ".arch stack is empty");
  if (saved->mode != x86_mode(as))
    return REJECT(as, "this `.arch pop' requires `.code%u' to be in effect", saved->mode);
  *choice = saved->choice;
  x86_settings(as)->saved_processors = saved->next;
  return true;
}

/* A name may end in a limit on vectors, as in `.avx10.1/256'. */
static struct string take_architecture_name(struct assembler *as) {
  struct string name = take_word(as);
  if (*as->pos == '/' || *as->pos == ':')
    as->pos = end_of_name(as, as->pos + 1);
  return string_between(name.data, as->pos);
}

static bool parse_choice(struct assembler *as, struct string name,
                         struct x86_processor_choice *choice) {
  bool is_extension = string_starts_with(name, ".");
  if (!(is_extension ? choose_extension(choice, (struct string){name.data + 1, name.length - 1})
                     : choose_processor(choice, name))) {
    error_at_text(as, name.data, "no such architecture: `%.*s'", STRING_ARGUMENTS(name));
    return false;
  }
  if (!has_mode(choice, x86_mode(as)))
    return REJECT(as, "%u-bit mode is not supported on `%.*s'", x86_mode(as),
                  STRING_ARGUMENTS(name));
  if (is_extension)
    return true;
  bool has_modifier = take(as, ',');
  choice->keeps_short_jumps = has_modifier && take_keyword(as, "nojumps");
  return !has_modifier || choice->keeps_short_jumps || take_keyword(as, "jumps") ||
         REJECT(as, "expected jumps or nojumps");
}

/* .arch CPU[, jumps | nojumps] | .[no]EXTENSION | default | push | pop */
void x86_directive_arch(struct assembler *as, int unused) {
  (void)unused;
  struct x86_settings *settings = x86_settings(as);
  struct x86_processor_choice choice = settings->processor;
  struct string name = take_architecture_name(as);
  if (name.length == 0) {
    error_here(as, "missing cpu architecture");
  } else if (string_is(name, "push")) {
    push_processor(as);
  } else if (string_is(name, "pop") ? pop_processor(as, &choice)
                                    : parse_choice(as, name, &choice)) {
    settings->processor = choice;
    tell_encoder(settings);
    memo_forget_all(as);
  }
}

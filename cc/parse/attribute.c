/* GNU attributes. Each is obeyed, or is only a hint to an optimiser or a checker, or is refused.
   One that is in none of the lists gets a warning. */
#include "cc/parse/internal.h"
#include "support/bits.h"

enum { ALIGNMENT_LIMIT = 1 << 28 };

static const char hints[] =
    " nothrow nonnull leaf const pure malloc format format_arg warn_unused_result noreturn unused"
    " deprecated always_inline noinline alloc_size alloc_align access nonstring sentinel cold hot"
    " fallthrough may_alias artificial returns_nonnull assume_aligned flatten noclone noipa no_icf"
    " no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_undefined"
    " no_address_safety_analysis no_split_stack no_reorder noplt warning"
    " externally_visible designated_init sysv_abi regparm cdecl stdcall fastcall gcc_struct"
    " nocf_check no_profile_instrument_function warn_if_not_aligned ";

static const char refused[] =
    " ms_abi ms_struct naked interrupt no_caller_saved_registers scalar_storage_order symver copy"
    " target_clones force_align_arg_pointer zero_call_used_regs patchable_function_entry noinit"
    " persistent retain overloadable ext_vector_type address_space matrix_type hardbool simd"
    " target_version ms_hook_prologue function_return indirect_branch indirect_return cf_check"
    " fentry_name fentry_section nodirect_extern_access stack_protect strub musttail"
    " no_callee_saved_registers preserve_none preserve_most preserve_all vectorcall regcall"
    " swiftcall swiftasynccall sseregparm enable_if pass_object_size blocks weak_import"
    " internal_linkage randomize_layout ";

/* What the attributes and pragmas `optimize` and `target` may not ask for. The rest of their words
   only tune the code, or allow more instructions. */
static const char refused_tunings[] =
    " trapv short-enums no-short-enums pack-struct rounding-math signaling-nans"
    " single-precision-constant exceptions non-call-exceptions stack-protector stack-protector-all"
    " stack-protector-strong stack-clash-protection general-regs-only no-sse no-sse2 no-80387 ";

static bool is_listed(const char *list, struct string name) {
  const char *end = list + strlen(list);
  for (; name.length && (list = memmem(list, (size_t)(end - list), name.data, name.length)); list++)
    if (list[-1] == ' ' && list[name.length] == ' ')
      return true;
  return false;
}

void check_tuning(struct parser *parser, const char *words, struct location location) {
  struct string rest = string_of(words);
  for (struct string word; string_next_field(&rest, ',', &word);) {
    size_t prefix = string_starts_with(word, "-f") ? strlen("-f") : 0;
    word = (struct string){word.data + prefix, word.length - prefix};
    if (is_listed(refused_tunings, word) || string_starts_with(word, "pack-struct=") ||
        (string_is(word, "no-stack-protector") && parser->unit->settings.stack_guard))
      fail_at(parser->unit, location, "'%.*s' is not supported for a part of a file",
              STRING_ARGUMENTS(word));
  }
}

uint32_t parse_alignment(struct parser *parser) {
  const struct node *node = parse_integer_constant(parser);
  if (node->integer &&
      (!is_power_of_two((uint64_t)node->integer) || (uint64_t)node->integer > ALIGNMENT_LIMIT))
    fail_at(parser->unit, node->location, "expected a power of two, up to %d", ALIGNMENT_LIMIT);
  return (uint32_t)node->integer;
}

enum visibility visibility_named(struct string word) {
  static const char *const names[] = {"", "default", "hidden", "protected", "internal"};
  for (unsigned i = VISIBILITY_DEFAULT; i < COUNT_OF(names); i++)
    if (string_is(word, names[i]))
      return i;
  return VISIBILITY_UNSET;
}

static struct string without_underscores(struct string name) {
  bool is_wrapped = name.length > 4 && string_starts_with(name, "__") &&
                    name.data[name.length - 1] == '_' && name.data[name.length - 2] == '_';
  return is_wrapped ? (struct string){name.data + 2, name.length - 4} : name;
}

static void read_aligned(struct parser *parser, struct attributes *attributes) {
  attributes->alignment = (uint32_t)max_u64(attributes->alignment, parse_alignment(parser));
}

static void read_vector_size(struct parser *parser, struct attributes *attributes) {
  attributes->vector_size = parse_alignment(parser);
}

static void read_section(struct parser *parser, struct attributes *attributes) {
  attributes->section = expect_string(parser);
}

static void read_alias(struct parser *parser, struct attributes *attributes) {
  attributes->alias = intern_text(parser->unit, expect_string(parser));
}

static void read_visibility(struct parser *parser, struct attributes *attributes) {
  attributes->visibility = (uint8_t)visibility_named(string_of(expect_string(parser)));
  if (!attributes->visibility)
    fail_here(parser, "visibility must be default, hidden, protected or internal");
}

static void read_tls_model(struct parser *parser, struct attributes *attributes) {
  if (ends_with(expect_string(parser), "-exec"))
    attributes->flags |= ATTRIBUTE_INITIAL_EXEC;
}

static uint32_t read_priority(struct parser *parser) {
  const struct node *node = parse_integer_constant(parser);
  if (!fits_unsigned((uint64_t)node->integer, 16))
    fail_at(parser->unit, node->location, "a priority must be from 0 to 65535");
  return (uint32_t)node->integer + 1;
}

static void read_constructor(struct parser *parser, struct attributes *attributes) {
  attributes->constructor_priority = read_priority(parser);
}

static void read_destructor(struct parser *parser, struct attributes *attributes) {
  attributes->destructor_priority = read_priority(parser);
}

static void read_cleanup(struct parser *parser, struct attributes *attributes) {
  const struct binding *binding = at(parser, TOKEN_NAME) ? parser->token.name->ordinary : NULL;
  if (!binding || binding->kind != BINDING_SYMBOL || !binding->symbol->type ||
      binding->symbol->type->kind != TYPE_FUNCTION)
    fail_expected(parser, "the name of a function");
  if (parser->unit->settings.expects_exceptions)
    fail_here(parser, "the 'cleanup' attribute is not supported with -fexceptions");
  attributes->cleanup = binding->symbol;
  advance(parser);
}

static void read_tunings(struct parser *parser, struct attributes *attributes) {
  (void)attributes;
  do {
    struct location location = parser->token.location;
    if (at(parser, TOKEN_STRING))
      check_tuning(parser, expect_string(parser), location);
    else
      parse_integer_constant(parser);
  } while (take(parser, ','));
}

static void read_mode(struct parser *parser, struct attributes *attributes) {
  static const struct {
    const char *name;
    uint8_t size;
  } modes[] = {{"QI", 1},  {"byte", 1}, {"HI", 2},      {"SI", 4},         {"DI", 8},
               {"TI", 16}, {"word", 8}, {"pointer", 8}, {"unwind_word", 8}};
  struct string name = without_underscores(expect_name(parser)->text);
  for (size_t i = 0; i < COUNT_OF(modes); i++) {
    if (string_is(name, modes[i].name)) {
      attributes->mode_size = modes[i].size;
      return;
    }
  }
  fail_here(parser, "mode '%.*s' is not supported", STRING_ARGUMENTS(name));
}

static const struct attribute_row {
  const char *name;
  uint32_t flags;
  void (*read_argument)(struct parser *parser, struct attributes *attributes);
  bool needs_argument;
} rows[] = {
    {"aligned", 0, read_aligned, false},
    {"packed", ATTRIBUTE_PACKED, NULL, false},
    {"section", 0, read_section, true},
    {"weak", ATTRIBUTE_WEAK, NULL, false},
    {"weakref", ATTRIBUTE_WEAKREF, read_alias, false},
    {"alias", 0, read_alias, true},
    {"ifunc", ATTRIBUTE_INDIRECT_FUNCTION, read_alias, true},
    {"visibility", 0, read_visibility, true},
    {"constructor", ATTRIBUTE_CONSTRUCTOR, read_constructor, false},
    {"destructor", ATTRIBUTE_DESTRUCTOR, read_destructor, false},
    {"cleanup", 0, read_cleanup, true},
    {"used", ATTRIBUTE_USED, NULL, false},
    {"mode", 0, read_mode, true},
    {"vector_size", 0, read_vector_size, true},
    {"gnu_inline", ATTRIBUTE_GNU_INLINE, NULL, false},
    {"transparent_union", ATTRIBUTE_TRANSPARENT, NULL, false},
    {"common", ATTRIBUTE_COMMON, NULL, false},
    {"nocommon", ATTRIBUTE_NOT_COMMON, NULL, false},
    {"returns_twice", ATTRIBUTE_RETURNS_TWICE, NULL, false},
    {"tls_model", 0, read_tls_model, true},
    {"no_instrument_function", ATTRIBUTE_NOT_PROFILED, NULL, false},
    {"no_stack_protector", ATTRIBUTE_NOT_GUARDED, NULL, false},
    {"optimize", 0, read_tunings, true},
    {"target", 0, read_tunings, true},
};

static const struct attribute_row *find_row(struct string name) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (string_is(name, rows[i].name))
      return &rows[i];
  return NULL;
}

bool is_known_attribute(struct string name) {
  name = without_underscores(name);
  return (find_row(name) && !string_is(name, "vector_size")) || is_listed(hints, name);
}

static void parse_attribute(struct parser *parser, struct attributes *attributes) {
  struct string name = without_underscores(parser->token.name->text);
  bool is_hint = is_listed(hints, name);
  const struct attribute_row *row = is_hint ? NULL : find_row(name);
  if (!row && !is_hint && is_listed(refused, name))
    fail_here(parser, "the '%.*s' attribute is not supported", STRING_ARGUMENTS(name));
  if (!row && !is_hint)
    warn_at(parser->unit, parser->token.location, "attributes", "'%.*s' attribute ignored",
            STRING_ARGUMENTS(name));
  advance(parser);
  bool has_argument = take(parser, '(') && !take(parser, ')');
  if (has_argument && row && row->read_argument) {
    row->read_argument(parser, attributes);
    expect(parser, ')');
  } else if (has_argument) {
    skip_balanced(parser);
  } else if (row && row->needs_argument) {
    fail_here(parser, "the '%s' attribute needs an argument", row->name);
  } else if (row && row->read_argument == read_aligned) {
    attributes->alignment = (uint32_t)max_u64(attributes->alignment, LARGEST_BASIC_ALIGNMENT);
  }
  attributes->flags |= row ? row->flags : 0;
}

/* attributes: ("__attribute__" "(" "(" attribute? ("," attribute?)* ")" ")")* */
void parse_attributes(struct parser *parser, struct attributes *attributes) {
  while (take(parser, KEYWORD_ATTRIBUTE)) {
    expect(parser, '(');
    expect(parser, '(');
    do {
      if (token_has_name(&parser->token))
        parse_attribute(parser, attributes);
    } while (take(parser, ','));
    expect(parser, ')');
    expect(parser, ')');
  }
}

void merge_attributes(struct attributes *into, const struct attributes *from) {
  into->flags |= from->flags;
  into->alignment = (uint32_t)max_u64(into->alignment, from->alignment);
  if (from->constructor_priority)
    into->constructor_priority = from->constructor_priority;
  if (from->destructor_priority)
    into->destructor_priority = from->destructor_priority;
  if (from->visibility)
    into->visibility = from->visibility;
  if (from->section)
    into->section = from->section;
  if (from->alias)
    into->alias = from->alias;
}

/* The C library's <link.h> has members of vector type, so they need a size and an alignment. */
static struct type *vector_of(struct parser *parser, struct type *element, uint32_t size) {
  struct arena *arena = &parser->unit->arena;
  if (!is_arithmetic(element) || !element->size || size < element->size)
    fail_here(parser, "invalid type for the 'vector_size' attribute");
  struct type *type = new_record_type(arena, TYPE_STRUCT, intern_text(parser->unit, "__vector"));
  type->record->is_vector = true;
  type->record->members = ARENA_NEW(arena, struct member);
  type->record->members->name = intern_text(parser->unit, "<elements>");
  type->record->members->type = array_of(arena, element, size / element->size);
  lay_out_record(type, size, 0);
  return type;
}

struct type *apply_type_attributes(struct parser *parser, struct type *type,
                                   const struct attributes *attributes) {
  if (attributes->mode_size) {
    if (!type || !is_integer(type))
      fail_here(parser, "the 'mode' attribute is supported only on integer types");
    struct type *resized =
        integer_of_size(&parser->builder, attributes->mode_size, type->is_unsigned);
    type = qualified(&parser->unit->arena, resized, type->qualifiers);
  }
  return type && attributes->vector_size ? vector_of(parser, type, attributes->vector_size) : type;
}

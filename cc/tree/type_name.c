/* Spells a type as a C declaration with no name. */
#include "cc/tree/type.h"

#include "support/writer.h"

/* Types can share their parts, so that the spelling is far longer than the source. */
enum { LONGEST_SPELLING = 400 };

static void write_type(struct writer *out, const struct type *type);

static void write_qualifiers(struct writer *out, unsigned qualifiers) {
  static const char *const words[] = {"const ", "volatile ", "restrict ", "_Atomic "};
  for (unsigned i = 0; i < COUNT_OF(words); i++)
    write_text(out, qualifiers >> i & 1 ? words[i] : "");
}

static bool is_derived(const struct type *type) {
  return type->base && !type->typedef_name && !type->unqualified->typedef_name;
}

static bool needs_parentheses(const struct type *type) {
  return is_pointer(type) && is_derived(type->base) && !is_pointer(type->base);
}

static void write_specifier(struct writer *out, const struct type *type) {
  write_qualifiers(out, type->typedef_name ? 0 : type->qualifiers);
  const struct name *alias = (type->typedef_name ? type : type->unqualified)->typedef_name;
  if (alias)
    write_string(out, alias->text);
  else if (type->record)
    write_format(out, "%s %s",
                 !is_record(type)           ? "enum"
                 : type->kind == TYPE_UNION ? "union"
                                            : "struct",
                 type->record->tag ? type->record->tag->text.data : "<anonymous>");
  else
    write_text(out, basic_type_name(type->kind));
  write_char(out, ' ');
}

static void write_prefix(struct writer *out, const struct type *type) {
  if (!is_derived(type)) {
    write_specifier(out, type);
    return;
  }
  write_prefix(out, type->base);
  if (is_pointer(type)) {
    write_text(out, needs_parentheses(type) ? "(*" : "*");
    write_qualifiers(out, type->qualifiers);
  }
}

static void write_parameters(struct writer *out, const struct type *type) {
  write_text(out, type->has_prototype && !type->count ? "(void" : "(");
  for (uint64_t i = 0; i < type->count && writer_text(out).length < LONGEST_SPELLING; i++) {
    write_text(out, i ? ", " : "");
    write_type(out, type->parameters[i]);
  }
  write_text(out, type->is_variadic ? ", ...)" : ")");
}

static void write_type(struct writer *out, const struct type *type) {
  write_prefix(out, type);
  out->pos -= out->pos[-1] == ' ' && (!is_derived(type) || is_pointer(type));
  for (; is_derived(type); type = type->base) {
    if (type->kind == TYPE_FUNCTION)
      write_parameters(out, type);
    else if (is_pointer(type))
      write_text(out, needs_parentheses(type) ? ")" : "");
    else if (type->is_complete && !type->size_variable)
      write_format(out, "[%llu]", (unsigned long long)type->count);
    else
      write_text(out, type->size_variable ? "[*]" : "[]");
  }
}

const char *type_name(struct arena *arena, const struct type *type) {
  struct writer out = {0};
  write_type(&out, type);
  const char *text = arena_copy_string(arena, writer_text(&out));
  writer_release(&out);
  return text;
}

/* The entries of types. They wait for the end of the unit, when every structure is complete. */
#include "cc/debug/entry.h"

uint32_t refer_to_type(struct generator *generator, struct type *type) {
  if (type->kind == TYPE_VOID && !type->qualifiers && !type->typedef_name)
    return 0;
  if (!type->debug_label) {
    type->debug_label = fresh_label(generator).number;
    VECTOR_PUSH(&generator->debug.pending_types, type);
  }
  return type->debug_label;
}

static const char *text_of(const struct name *name) { return name ? name->text.data : NULL; }

static uint32_t start_type(struct generator *generator, uint32_t label) {
  write_format(&generator->debug.types, ".L%u:\n", label);
  return label;
}

static void push_size(struct buffer *expression, const struct type *type) {
  if (!is_variable_array(type)) {
    buffer_append_byte(expression, DW_OP_constu);
    buffer_append_uleb(expression, max_u64(type->size, 1));
    return;
  }
  const struct symbol *size = type->size_variable;
  buffer_append_byte(expression,
                     DW_OP_breg0 + dwarf_register(size->home_register ? size->home_register : RBP));
  buffer_append_sleb(expression, size->home_register ? 0 : size->frame_offset);
  if (!size->home_register)
    buffer_append_byte(expression, DW_OP_deref);
}

static void write_array(struct writer *out, const struct type *type, uint32_t element,
                        bool is_local) {
  begin_entry(out, ENTRY_ARRAY, NULL, element);
  if (is_local && type->size_variable) {
    struct buffer count = {0};
    push_size(&count, type);
    push_size(&count, type->base);
    buffer_append_byte(&count, DW_OP_div);
    begin_entry(out, ENTRY_VARIABLE_LENGTH, NULL, 0);
    put_expression(out, &count);
  } else if (type->is_complete && !type->size_variable) {
    begin_entry(out, ENTRY_FIXED_LENGTH, NULL, 0);
    put_number(out, type->count);
  } else {
    begin_entry(out, ENTRY_UNKNOWN_LENGTH, NULL, 0);
  }
  end_children(out);
}

static void write_pointer(struct writer *out, uint32_t target) {
  begin_entry(out, ENTRY_POINTER, NULL, target);
  put_number(out, POINTER_SIZE);
}

uint32_t refer_to_local_type(struct generator *generator, struct type *type) {
  if (!type->is_variably_modified || (type->kind != TYPE_ARRAY && !is_pointer(type)))
    return refer_to_type(generator, type);
  uint32_t base = refer_to_local_type(generator, type->base);
  uint32_t label = start_type(generator, fresh_label(generator).number);
  if (is_pointer(type))
    write_pointer(&generator->debug.types, base);
  else
    write_array(&generator->debug.types, type, base, true);
  return label;
}

/* Each qualifier is an entry of its own, which refers to the next. */
static void write_qualifiers(struct generator *generator, struct type *type) {
  for (unsigned left = type->qualifiers; left;) {
    enum entry_kind kind = ENTRY_CONST + lowest_set_bit(left);
    left &= left - 1;
    uint32_t next =
        left ? fresh_label(generator).number : refer_to_type(generator, type->unqualified);
    begin_entry(&generator->debug.types, kind, NULL, next);
    if (left)
      start_type(generator, next);
  }
}

static void write_function_type(struct generator *generator, const struct type *type) {
  struct writer *out = &generator->debug.types;
  begin_entry(out, ENTRY_FUNCTION_TYPE, NULL, refer_to_type(generator, type->base));
  put_number(out, type->has_prototype);
  for (uint64_t i = 0; type->has_prototype && i < type->count; i++)
    begin_entry(out, ENTRY_PARAMETER_TYPE, NULL, refer_to_type(generator, type->parameters[i]));
  if (type->is_variadic)
    begin_entry(out, ENTRY_MORE_PARAMETERS, NULL, 0);
  end_children(out);
}

static void write_member(struct generator *generator, const struct member *member) {
  struct writer *out = &generator->debug.types;
  if (member->is_bit_field && !member->name)
    return;
  begin_entry(out, member->is_bit_field ? ENTRY_BIT_FIELD : ENTRY_MEMBER, text_of(member->name),
              refer_to_type(generator, member->type));
  if (member->is_bit_field) {
    put_number(out, (uint64_t)member->offset * 8 + member->bit_offset);
    put_number(out, member->bit_width);
  } else {
    put_number(out, (uint64_t)member->offset);
  }
}

static void write_record(struct generator *generator, const struct type *type) {
  struct writer *out = &generator->debug.types;
  const char *tag = text_of(type->record->tag);
  bool is_union = type->kind == TYPE_UNION;
  if (!is_record(type))
    begin_entry(out, ENTRY_ENUMERATION, tag,
                refer_to_type(generator, &generator->program->basic_types[type->kind]));
  else if (type->is_complete)
    begin_entry(out, is_union ? ENTRY_UNION : ENTRY_STRUCT, tag, 0);
  else {
    begin_entry(out, is_union ? ENTRY_DECLARED_UNION : ENTRY_DECLARED_STRUCT, tag, 0);
    return;
  }
  put_source_place(generator, out, type->record->location);
  put_number(out, type->size);
  for (const struct member *member = type->record->members; member; member = member->next) {
    if (is_record(type)) {
      write_member(generator, member);
    } else {
      begin_entry(out, ENTRY_ENUMERATOR, text_of(member->name), 0);
      write_format(out, "\t.sleb128 %lld\n", (long long)member->offset);
    }
  }
  end_children(out);
}

static unsigned encoding_of(const struct type *type) {
  if (is_floating(type))
    return DW_ATE_float;
  if (type->kind == TYPE_BOOL)
    return DW_ATE_boolean;
  if (type->size == 1)
    return type->is_unsigned ? DW_ATE_unsigned_char : DW_ATE_signed_char;
  return type->is_unsigned ? DW_ATE_unsigned : DW_ATE_signed;
}

static void write_type(struct generator *generator, struct type *type) {
  struct writer *out = &generator->debug.types;
  start_type(generator, type->debug_label);
  if (type->typedef_name) {
    begin_entry(out, ENTRY_TYPEDEF, text_of(type->typedef_name),
                refer_to_type(generator, type->aliased));
  } else if (type->qualifiers) {
    write_qualifiers(generator, type);
  } else if (type->record) {
    write_record(generator, type);
  } else if (is_pointer(type)) {
    write_pointer(out, refer_to_type(generator, type->base));
  } else if (type->kind == TYPE_ARRAY) {
    write_array(out, type, refer_to_type(generator, type->base), false);
  } else if (type->kind == TYPE_FUNCTION) {
    write_function_type(generator, type);
  } else {
    begin_entry(out, ENTRY_BASE_TYPE, basic_type_name(type->kind), 0);
    put_number(out, type->size);
    put_number(out, encoding_of(type));
  }
}

void write_pending_types(struct generator *generator) {
  for (size_t i = 0; i < generator->debug.pending_types.count; i++)
    write_type(generator, generator->debug.pending_types.items[i]);
}

/* Making and comparing types. */
#include "cc/tree/type.h"

#include "support/bits.h"

static const struct {
  const char *name;
  uint8_t size;
  bool is_unsigned;
} basic_types[BASIC_TYPE_COUNT] = {
    [TYPE_VOID] = {"void", 1, false},
    [TYPE_BOOL] = {"_Bool", 1, true},
    [TYPE_CHAR] = {"char", 1, false},
    [TYPE_SIGNED_CHAR] = {"signed char", 1, false},
    [TYPE_UNSIGNED_CHAR] = {"unsigned char", 1, true},
    [TYPE_SHORT] = {"short", 2, false},
    [TYPE_UNSIGNED_SHORT] = {"unsigned short", 2, true},
    [TYPE_INT] = {"int", 4, false},
    [TYPE_UNSIGNED] = {"unsigned int", 4, true},
    [TYPE_LONG] = {"long", 8, false},
    [TYPE_UNSIGNED_LONG] = {"unsigned long", 8, true},
    [TYPE_LONG_LONG] = {"long long", 8, false},
    [TYPE_UNSIGNED_LONG_LONG] = {"unsigned long long", 8, true},
    [TYPE_INT128] = {"__int128", 16, false},
    [TYPE_UNSIGNED_INT128] = {"unsigned __int128", 16, true},
    [TYPE_FLOAT] = {"float", 4, false},
    [TYPE_DOUBLE] = {"double", 8, false},
    [TYPE_LONG_DOUBLE] = {"long double", 16, false},
};

void make_basic_types(struct type types[BASIC_TYPE_COUNT], bool char_is_unsigned) {
  for (unsigned kind = 0; kind < BASIC_TYPE_COUNT; kind++)
    types[kind] = (struct type){
        .kind = (uint8_t)kind,
        .is_unsigned = basic_types[kind].is_unsigned,
        .is_complete = kind != TYPE_VOID,
        .alignment = basic_types[kind].size,
        .size = basic_types[kind].size,
        .unqualified = &types[kind],
    };
  types[TYPE_CHAR].is_unsigned = char_is_unsigned;
}

const char *basic_type_name(enum type_kind kind) { return basic_types[kind].name; }

struct type *new_type(struct arena *arena, enum type_kind kind, struct type *base) {
  struct type *type = ARENA_NEW(arena, struct type);
  type->kind = (uint8_t)kind;
  type->base = base;
  type->depth = base ? base->depth + 1 : 0;
  type->is_variably_modified = base && base->is_variably_modified;
  type->size = kind == TYPE_FUNCTION; /* As in GNU C, for arithmetic on pointers to functions. */
  type->alignment = 1;
  type->unqualified = type;
  return type;
}

struct type *new_record_type(struct arena *arena, enum type_kind kind, struct name *tag) {
  struct type *type = new_type(arena, kind, NULL);
  type->record = ARENA_NEW(arena, struct record);
  type->record->tag = tag;
  return type;
}

struct type *copy_type(struct arena *arena, struct type *type) {
  struct type *copy = arena_copy(arena, type, sizeof *type);
  copy->pointer = copy->next_qualified = NULL;
  copy->debug_label = 0;
  if (!type->qualifiers)
    copy->unqualified = copy;
  if (type->record && !type->is_complete) {
    copy->earlier_copy = type->record->last_copy;
    type->record->last_copy = copy;
  }
  return copy;
}

static void align_if_atomic(struct type *type) {
  if (type->qualifiers & QUALIFIER_ATOMIC && is_power_of_two(type->size) &&
      type->size <= LARGEST_BASIC_ALIGNMENT)
    type->alignment = (uint32_t)max_u64(type->alignment, type->size);
}

struct type *qualified(struct arena *arena, struct type *type, unsigned qualifiers) {
  qualifiers |= type->qualifiers;
  if (qualifiers == type->qualifiers || type->kind == TYPE_FUNCTION)
    return type;
  if (type->kind == TYPE_ARRAY) {
    struct type *array = copy_type(arena, type);
    array->base = qualified(arena, type->base, qualifiers);
    array->typedef_name = NULL;
    return array;
  }
  struct type *plain = type->unqualified;
  for (struct type *known = plain->next_qualified; known; known = known->next_qualified)
    if (known->qualifiers == qualifiers && known->alignment == type->alignment)
      return known;
  struct type *variant = copy_type(arena, plain);
  variant->qualifiers = (uint8_t)qualifiers;
  variant->alignment = type->alignment;
  variant->unqualified = plain;
  variant->typedef_name = NULL;
  variant->next_qualified = plain->next_qualified;
  plain->next_qualified = variant;
  align_if_atomic(variant);
  return variant;
}

struct type *pointer_to(struct arena *arena, struct type *base) {
  if (!base->pointer) {
    struct type *type = base->pointer = new_type(arena, TYPE_POINTER, base);
    type->size = type->alignment = POINTER_SIZE;
    type->is_unsigned = type->is_complete = true;
  }
  return base->pointer;
}

struct type *unsized_array_of(struct arena *arena, struct type *element) {
  struct type *type = new_type(arena, TYPE_ARRAY, element);
  type->alignment = element->alignment;
  return type;
}

struct type *array_of(struct arena *arena, struct type *element, uint64_t count) {
  struct type *type = unsized_array_of(arena, element);
  type->count = count;
  type->size = count * element->size;
  type->is_complete = true;
  return type;
}

void complete_record(struct type *type) {
  type->is_complete = true;
  for (struct type *copy = type->record->last_copy; copy; copy = copy->earlier_copy) {
    copy->kind = type->kind;
    copy->is_unsigned = type->is_unsigned;
    copy->size = type->size;
    copy->depth = type->depth;
    copy->alignment = (uint32_t)max_u64(type->alignment, copy->alignment);
    copy->is_complete = true;
    align_if_atomic(copy);
  }
}

static bool has_fixed_length(const struct type *array) {
  return array->is_complete && !array->size_variable;
}

/* Whether a call made with no prototype in sight passes what PROTOTYPE expects. */
static bool survives_promotion(const struct type *prototype) {
  for (uint64_t i = 0; i < prototype->count; i++)
    if (prototype->parameters[i]->kind < TYPE_INT || prototype->parameters[i]->kind == TYPE_FLOAT)
      return false;
  return !prototype->is_variadic;
}

/* As in GNU C, a transparent union stands for any of its members. */
static bool stands_for(const struct type *a, const struct type *b) {
  if (a->kind == TYPE_UNION && a->record->is_transparent)
    for (const struct member *member = a->record->members; member; member = member->next)
      if (are_compatible(member->type->unqualified, b))
        return true;
  return false;
}

static bool have_compatible_parameters(const struct type *a, const struct type *b) {
  if (!a->has_prototype || !b->has_prototype)
    return survives_promotion(a->has_prototype ? a : b);
  if (a->count != b->count || a->is_variadic != b->is_variadic)
    return false;
  for (uint64_t i = 0; i < a->count; i++) {
    const struct type *first = a->parameters[i];
    const struct type *second = b->parameters[i];
    if (!are_compatible(first, second) && !stands_for(first, second) && !stands_for(second, first))
      return false;
  }
  return true;
}

bool are_compatible(const struct type *a, const struct type *b) {
  for (; a != b; a = a->base, b = b->base) {
    if (a->kind != b->kind || a->qualifiers != b->qualifiers)
      return false;
    if (!a->base)
      return a->record == b->record || !a->record || !b->record;
    if (a->kind == TYPE_ARRAY && has_fixed_length(a) && has_fixed_length(b) && a->count != b->count)
      return false;
    if (a->kind == TYPE_FUNCTION && !have_compatible_parameters(a, b))
      return false;
  }
  return true;
}

/* The parameters of two prototypes, each made composite. Null if LATER's say all there is. */
static struct type **composite_parameters(struct arena *arena, const struct type *earlier,
                                          const struct type *later) {
  struct type **merged = NULL;
  for (uint64_t i = 0; earlier->has_prototype && i < later->count; i++) {
    struct type *parameter = later->parameters[i];
    if (earlier->parameters[i]->kind != parameter->kind) /* One is a transparent union. */
      continue;
    parameter = composite_type(arena, earlier->parameters[i], parameter);
    if (parameter != later->parameters[i] && !merged)
      merged = (struct type **)arena_copy(arena, (const void *)later->parameters,
                                          later->count * sizeof *merged);
    if (merged)
      merged[i] = parameter;
  }
  return merged;
}

struct type *composite_type(struct arena *arena, struct type *earlier, struct type *later) {
  if (earlier == later || !later->base)
    return later;
  bool earlier_says_more =
      later->kind == TYPE_FUNCTION
          ? earlier->has_prototype && !later->has_prototype
          : later->kind == TYPE_ARRAY && !has_fixed_length(later) &&
                (has_fixed_length(earlier) || (earlier->size_variable && !later->size_variable));
  struct type *chosen = earlier_says_more ? earlier : later;
  struct type *base = composite_type(arena, earlier->base, later->base);
  struct type **parameters =
      later->kind == TYPE_FUNCTION ? composite_parameters(arena, earlier, later) : NULL;
  if (base == chosen->base && !parameters)
    return chosen;
  struct type *result = copy_type(arena, chosen->unqualified);
  result->base = base;
  if (parameters)
    result->parameters = parameters;
  result->typedef_name = NULL;
  return qualified(arena, result, chosen->qualifiers);
}

struct member *find_member(const struct type *type, const struct name *name) {
  if (type->record->by_name.count) {
    const struct name_entry *entry = name_map_find(&type->record->by_name, name->text);
    return entry ? entry->pointer : NULL;
  }
  for (struct member *member = type->record->members; member; member = member->next)
    if (member->name == name ||
        (!member->name && is_record(member->type) && find_member(member->type, name)))
      return member;
  return NULL;
}

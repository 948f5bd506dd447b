/* Turns the pieces of an initializer into static data (C11 6.6), or into assignments. */
#include "cc/semantics/builder.h"
#include "cc/tree/real.h"
#include "support/bits.h"
#include "support/byte_order.h"
#include "support/sort.h"

struct image {
  struct builder *builder;
  uint8_t *bytes;
  struct VECTOR(struct data_address) addresses;
  struct name_map address_at; /* From an offset to its place in `addresses`, if pieces overlap. */
  bool may_overlap;
};

static bool add_to(struct data_address *address, uint64_t amount) {
  address->addend = (int64_t)((uint64_t)address->addend + amount);
  return true;
}

static bool evaluate_place(const struct node *place, struct data_address *address) {
  if (place->kind == NODE_MEMBER)
    return evaluate_place(place->left, address) && add_to(address, (uint64_t)place->member->offset);
  if (place->kind == NODE_DEREFERENCE)
    return evaluate_address(place->left, address);
  if (place->kind != NODE_SYMBOL)
    return false;
  address->symbol = place->symbol;
  return place->symbol->storage != STORAGE_AUTOMATIC && !place->symbol->is_thread_local;
}

static bool evaluate_difference(const struct node *node, struct data_address *address) {
  struct data_address right = {0};
  if (!evaluate_address(node->left, address) || !evaluate_address(node->right, &right) ||
      right.subtracted_label || (right.symbol && right.symbol != address->symbol) ||
      (right.label && (!address->label || address->subtracted_label)))
    return false;
  if (right.symbol)
    address->symbol = NULL;
  if (right.label)
    address->subtracted_label = right.label;
  return add_to(address, 0 - (uint64_t)right.addend);
}

bool evaluate_address(const struct node *node, struct data_address *address) {
  switch (node->kind) {
  case NODE_INTEGER:
    return add_to(address, (uint64_t)node->integer);
  case NODE_LABEL_ADDRESS:
    address->label = node->label->number;
    return true;
  case NODE_ADDRESS:
    return evaluate_place(node->left, address);
  case NODE_CONVERT:
    return is_word(node->type) && is_word(node->left->type) && node->type->kind != TYPE_BOOL &&
           evaluate_address(node->left, address) &&
           (node->type->size == POINTER_SIZE || address->subtracted_label ||
            (!address->symbol && !address->label));
  case NODE_ADD:
    return node->right->kind == NODE_INTEGER && evaluate_address(node->left, address) &&
           add_to(address, (uint64_t)node->right->integer);
  case NODE_SUBTRACT:
    return evaluate_difference(node, address);
  default:
    return false;
  }
}

static struct name_entry *entry_for(const struct image *image, uint64_t offset) {
  return name_map_find(&image->address_at, (struct string){(const char *)&offset, sizeof offset});
}

/* An address that is overwritten stays in the list with no size. */
static void erase(struct image *image, uint64_t offset, uint64_t size) {
  memset(image->bytes + offset, 0, size);
  for (uint64_t at = offset; image->address_at.count && at < offset + size; at++) {
    const struct name_entry *entry = entry_for(image, at);
    if (entry)
      image->addresses.items[entry->number].size = 0;
  }
}

static void add_address(struct image *image, struct data_address address) {
  if (image->may_overlap) {
    const char *key = arena_copy(image->builder->arena, &address.offset, sizeof address.offset);
    name_map_insert(&image->address_at, (struct string){key, sizeof address.offset})->number =
        image->addresses.count;
  }
  VECTOR_PUSH(&image->addresses, address);
}

static void put_bit_field(uint8_t *bytes, const struct member *field, uint64_t value) {
  for (unsigned i = 0; i < field->bit_width; i++) {
    unsigned bit = field->bit_offset + i;
    bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1U << bit % 8)) | (value >> i & 1) << bit % 8);
  }
}

/* The data of a string, a compound literal or a const object that VALUE names. */
static const struct static_data *data_named_by(const struct node *value) {
  if (value->kind != NODE_SYMBOL || value->symbol->storage == STORAGE_AUTOMATIC)
    return NULL;
  const struct symbol *symbol = value->symbol;
  return !symbol->name || symbol->type->qualifiers == QUALIFIER_CONST ? symbol->data : NULL;
}

static void put_copy(struct image *image, const struct initial_value *piece,
                     const struct static_data *data) {
  memcpy(image->bytes + piece->offset, data->bytes.data,
         min_u64(data->bytes.size, piece->type->size));
  for (size_t i = 0; i < data->address_count; i++) {
    struct data_address address = data->addresses[i];
    address.offset += piece->offset;
    if (data->addresses[i].offset < piece->type->size)
      add_address(image, address);
  }
}

static void put_piece(struct image *image, const struct initial_value *piece) {
  const struct node *value = piece->value;
  uint8_t *bytes = image->bytes + piece->offset;
  if (image->may_overlap && !piece->bit_field)
    erase(image, piece->offset, piece->type->size);
  if (!value)
    return;
  struct data_address address = {.offset = piece->offset, .size = (uint8_t)piece->type->size};
  uint64_t halves[2];
  if (piece->bit_field && value->kind == NODE_INTEGER) {
    put_bit_field(bytes, piece->bit_field, (uint64_t)value->integer);
  } else if (value->kind == NODE_REAL) {
    encode_real(piece->type, real_value(value), bytes);
  } else if (is_int128(piece->type) && evaluate_wide(value, halves)) {
    store_le64(bytes, halves[0]);
    store_le64(bytes + 8, halves[1]);
  } else if (piece->bit_field || (!data_named_by(value) && !evaluate_address(value, &address))) {
    fail_at(image->builder->unit, value->location, "initializer element is not constant");
  } else if (data_named_by(value)) {
    put_copy(image, piece, data_named_by(value));
  } else if (address.symbol || address.label) {
    add_address(image, address);
  } else {
    store_uint(bytes, (uint64_t)address.addend, address.size, false);
  }
}

static uint64_t piece_end(const struct initial_value *piece) {
  const struct member *field = piece->bit_field;
  return piece->offset +
         (field ? (field->bit_offset + field->bit_width + 7U) / 8 : piece->type->size);
}

static int compare_addresses(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct data_address *)a)->offset,
                     ((const struct data_address *)b)->offset);
}

struct static_data *evaluate_initializer(struct builder *builder,
                                         const struct initializer *initializer) {
  struct arena *arena = &builder->unit->arena;
  uint64_t extent = 0;
  for (size_t i = 0; i < initializer->count; i++)
    extent = max_u64(extent, piece_end(&initializer->values[i]));
  if (extent > STATIC_DATA_LIMIT)
    refuse(builder, "the initialized data passes the limit of 1 GiB");
  struct image image = {builder, arena_allocate(arena, extent),
                        .may_overlap = initializer->is_unordered};
  for (size_t i = 0; i < initializer->count; i++)
    put_piece(&image, &initializer->values[i]);

  struct static_data *data = ARENA_NEW(arena, struct static_data);
  data->bytes = (struct span){image.bytes, extent};
  data->size = initializer->size;
  data->addresses = ARENA_ARRAY(arena, struct data_address, image.addresses.count);
  for (size_t i = 0; i < image.addresses.count; i++)
    if (image.addresses.items[i].size)
      data->addresses[data->address_count++] = image.addresses.items[i];
  if (image.may_overlap)
    sort_stable(data->addresses, data->address_count, sizeof *data->addresses, compare_addresses,
                NULL);
  VECTOR_RELEASE(&image.addresses);
  name_map_release(&image.address_at);
  return data;
}

static struct node *part_of(struct builder *builder, struct symbol *variable,
                            const struct initial_value *piece, struct type *type) {
  struct node *whole = symbol_node(builder, variable);
  if (is_scalar(variable->type))
    return whole;
  struct member *member = ARENA_NEW(builder->arena, struct member);
  *member = piece->bit_field ? *piece->bit_field : (struct member){.type = type};
  member->offset = (int64_t)piece->offset;
  return member_node(builder, whole, member);
}

/* A string may be shorter than its array, and then only its own length is copied. */
static struct type *stored_type(const struct initial_value *piece) {
  bool is_short = piece->value && piece->value->type->size < piece->type->size;
  return is_short ? piece->value->type : piece->type;
}

static void add_clearing_step(struct builder *builder, struct node *place) {
  add_step(builder, STEP_EVALUATE,
           new_effect(builder, NODE_CLEAR, basic_type(builder, TYPE_VOID), place, NULL));
}

void add_initializing_steps(struct builder *builder, struct symbol *variable,
                            const struct initializer *initializer) {
  uint64_t covered = 0;
  for (size_t i = 0; i < initializer->count; i++)
    covered += initializer->values[i].bit_field ? 0 : stored_type(&initializer->values[i])->size;
  bool is_cleared = initializer->is_unordered || covered < variable->type->size;
  if (is_cleared)
    add_clearing_step(builder, symbol_node(builder, variable));
  for (size_t i = 0; i < initializer->count; i++) {
    const struct initial_value *piece = &initializer->values[i];
    struct node *value = piece->value;
    if (!value || (initializer->is_unordered && stored_type(piece) != piece->type))
      add_clearing_step(builder, part_of(builder, variable, piece, piece->type));
    bool is_redundant = !value || (is_cleared && !initializer->is_unordered &&
                                   value->kind == NODE_INTEGER && !value->integer);
    if (!is_redundant)
      add_step(builder, STEP_EVALUATE,
               store(builder, part_of(builder, variable, piece, stored_type(piece)), value));
  }
}

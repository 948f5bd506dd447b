#include "gas/target/aarch64/literals.h"

#include "gas/emit.h"

enum { SMALLEST_POWER = 2, LARGEST_POWER = 4 };

/* It has no padding, so its bytes are a key. */
struct literal_value {
  struct value low;
  uint64_t high, size;
};

struct literal {
  struct literal_value value;
  struct symbol *label;
  uint32_t location;
};

struct literal_pool {
  struct name_map by_value;
  struct VECTOR(struct literal *) literals;
};

static struct literal_pool *current_pool(struct assembler *as) {
  if (!as->subsection->target_state) {
    as->subsection->target_state = ARENA_NEW(&as->arena, struct literal_pool);
    VECTOR_PUSH(&aarch64_state(as)->pooling, as->subsection);
  }
  return as->subsection->target_state;
}

struct symbol *aarch64_pool_literal(struct assembler *as, const struct expression *expression,
                                    unsigned size) {
  struct literal_pool *pool = current_pool(as);
  struct literal *literal = ARENA_NEW(&as->arena, struct literal);
  bool is_wide = expression->kind == EXPRESSION_WIDE;
  literal->value.low =
      is_wide ? (struct value){.addend = expression->addend} : value_of(as, expression);
  literal->value.high = is_wide ? as->expressions.wide.words[1] : 0;
  literal->value.size = size;
  struct string key = {(const char *)&literal->value, sizeof literal->value};
  struct name_entry *entry = name_map_insert(&pool->by_value, key);
  if (!entry->pointer) {
    entry->pointer = literal->label = symbol_new(as, (struct string){0});
    literal->location = statement_location(as);
    VECTOR_PUSH(&pool->literals, literal);
  }
  return entry->pointer;
}

static void emit_literal(struct assembler *as, const struct literal *literal) {
  const struct literal_value *value = &literal->value;
  symbol_place_here(as, literal->label);
  if (value->size > sizeof value->high)
    emit_wide(as, value->high, (uint64_t)value->low.addend, (unsigned)value->size);
  else
    emit_field(as, value->low, (unsigned)value->size)->location = literal->location;
}

/* The literals go in order of size, so that each size is aligned once. */
void aarch64_directive_ltorg(struct assembler *as, int unused) {
  (void)unused;
  struct literal_pool *pool = current_pool(as);
  for (unsigned power = SMALLEST_POWER; power <= LARGEST_POWER; power++) {
    bool is_aligned = false;
    for (size_t i = 0; i < pool->literals.count; i++) {
      if (pool->literals.items[i]->value.size != 1U << power)
        continue;
      if (!is_aligned)
        emit_alignment(as, (struct alignment){.power = power, .pattern_size = 1});
      is_aligned = true;
      emit_literal(as, pool->literals.items[i]);
    }
  }
  name_map_release(&pool->by_value);
  VECTOR_RELEASE(&pool->literals);
}

void aarch64_emit_all_literals(struct assembler *as) {
  const struct aarch64_state *state = aarch64_state(as);
  for (size_t i = 0; i < state->pooling.count; i++) {
    subsection_enter(as, state->pooling.items[i]);
    aarch64_directive_ltorg(as, 0);
  }
}

#include "gas/literal_pool.h"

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

struct symbol *pool_literal(struct assembler *as, const struct expression *expression,
                            unsigned size) {
  if (!as->subsection->literals)
    as->subsection->literals = ARENA_NEW(&as->arena, struct literal_pool);
  struct literal_pool *pool = as->subsection->literals;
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

static bool has_literals(const struct subsection *subsection) {
  return subsection->literals && subsection->literals->literals.count;
}

bool has_pooled_literals(const struct assembler *as) { return has_literals(as->subsection); }

static void emit_literal(struct assembler *as, const struct literal *literal) {
  const struct literal_value *value = &literal->value;
  symbol_place_here(as, literal->label);
  if (value->size > sizeof value->high)
    emit_wide(as, value->high, (uint64_t)value->low.addend, (unsigned)value->size);
  else
    emit_field(as, value->low, (unsigned)value->size)->location = literal->location;
}

/* The literals go in order of size, so that each size is aligned once. */
void directive_ltorg(struct assembler *as, int unused) {
  (void)unused;
  struct literal_pool *pool = as->subsection->literals;
  if (!pool)
    return;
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

void emit_remaining_literals(struct assembler *as,
                             void (*ltorg)(struct assembler *as, int unused)) {
  for (size_t i = 0; i < as->sections.all.count; i++) {
    for (struct subsection *part = as->sections.all.items[i]->subsections; part;
         part = part->next) {
      if (has_literals(part)) {
        subsection_enter(as, part);
        ltorg(as, 0);
      }
    }
  }
}

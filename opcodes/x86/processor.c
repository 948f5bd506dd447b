#include "opcodes/x86/processor.h"

#include "opcodes/x86/feature_numbers.h"
#include "opcodes/x86/form.h"

enum { LENGTH_128, LENGTH_256, LENGTH_512 };

struct x86_architecture x86_full_architecture(void) {
  struct x86_architecture architecture = {.bits = 64, .longest_vector = LENGTH_512};
  for (unsigned feature = 0; feature < X86_FEATURE_COUNT; feature++)
    feature_set_add(&architecture.features, feature);
  return architecture;
}

static void enable(struct feature_set *set, unsigned feature) {
  feature_set_enable(set, x86_features, feature);
  for (unsigned implied = 0; implied < X86_FEATURE_COUNT; implied++) {
    if (!feature_set_has(&x86_features[feature].closure, implied))
      continue;
    const uint8_t *brings = x86_feature_facts[implied].brings;
    for (size_t i = 0; i < X86_FEATURE_LIST_ROOM && brings[i]; i++)
      enable(set, brings[i] - 1U);
  }
}

static void disable_dropped(struct feature_set *set, unsigned feature) {
  const uint8_t *drops = x86_feature_facts[feature].drops;
  for (size_t i = 0; i < X86_FEATURE_LIST_ROOM && drops[i]; i++)
    feature_set_disable(set, x86_features, X86_FEATURE_COUNT, drops[i] - 1U);
}

bool x86_architecture_of(struct string name, struct x86_architecture *architecture) {
  unsigned number;
  if (!feature_find(x86_features, X86_FEATURE_COUNT, name, &number) ||
      !x86_feature_facts[number].processor_bits)
    return false;
  *architecture = (struct x86_architecture){.bits = x86_feature_facts[number].processor_bits,
                                            .longest_vector = LENGTH_512};
  enable(&architecture->features, number);
  disable_dropped(&architecture->features, number);
  return true;
}

static bool find_extension(struct string name, unsigned *number) {
  return feature_find(x86_features, X86_FEATURE_COUNT, name, number) &&
         !x86_feature_facts[*number].processor_bits;
}

static bool set_vector_limit(struct x86_architecture *architecture, unsigned feature,
                             struct string limit) {
  static const char *const limits[] = {"128", "256", "512"};
  if (!feature_set_has(&x86_features[feature].closure, X86_FEATURE_AVX10_1))
    return false;
  for (unsigned length = 0; length < COUNT_OF(limits); length++) {
    if (string_is(limit, limits[length])) {
      architecture->longest_vector = (uint8_t)length;
      return true;
    }
  }
  return false;
}

static bool add_extension(struct x86_architecture *architecture, unsigned feature,
                          struct string limit) {
  const struct feature_set *closure = &x86_features[feature].closure;
  if (feature_set_has(closure, X86_FEATURE_AVX512F))
    architecture->longest_vector = LENGTH_512;
  else if (feature_set_has(closure, X86_FEATURE_AVX) && architecture->longest_vector == LENGTH_128)
    architecture->longest_vector = LENGTH_256;
  enable(&architecture->features, feature);
  return !limit.length || set_vector_limit(architecture, feature, limit);
}

bool x86_architecture_extend(struct x86_architecture *architecture, struct string name) {
  struct string limit = name, stem = name;
  string_next_field(&limit, memchr(name.data, ':', name.length) ? ':' : '/', &stem);
  unsigned feature;
  if (find_extension(stem, &feature))
    return add_extension(architecture, feature, limit);
  if (!string_starts_with(name, "no") ||
      !find_extension((struct string){name.data + 2, name.length - 2}, &feature))
    return false;
  feature_set_disable(&architecture->features, x86_features, X86_FEATURE_COUNT, feature);
  disable_dropped(&architecture->features, feature);
  return true;
}

static unsigned feature_of_register(struct x86_register reg) {
  enum { FS = 4 };
  static const uint8_t features[X86_REGISTER_CLASS_COUNT] = {
      [X86_GPR8] = X86_FEATURE_I8086,    [X86_GPR8_HIGH] = X86_FEATURE_I8086,
      [X86_GPR16] = X86_FEATURE_I8086,   [X86_GPR32] = X86_FEATURE_I386,
      [X86_GPR64] = X86_FEATURE_I386,    [X86_SEGMENT] = X86_FEATURE_I8086,
      [X86_CONTROL] = X86_FEATURE_I386,  [X86_DEBUG] = X86_FEATURE_I386,
      [X86_TEST] = X86_FEATURE_I386,     [X86_X87] = X86_FEATURE_8087,
      [X86_MMX] = X86_FEATURE_MMX,       [X86_XMM] = X86_FEATURE_SSE,
      [X86_YMM] = X86_FEATURE_AVX,       [X86_ZMM] = X86_FEATURE_AVX512F,
      [X86_MASK] = X86_FEATURE_AVX512F,  [X86_BOUND] = X86_FEATURE_MPX,
      [X86_TILE] = X86_FEATURE_AMX_TILE, [X86_EIP] = X86_FEATURE_I386,
      [X86_RIP] = X86_FEATURE_I386,      [X86_EIZ] = X86_FEATURE_I386,
      [X86_RIZ] = X86_FEATURE_I386,
  };
  if (reg.number >= 16)
    return x86_is_vector_class(reg.class) ? X86_FEATURE_AVX512F : X86_FEATURE_APX_F;
  return reg.class == X86_SEGMENT && reg.number >= FS ? X86_FEATURE_I386 : features[reg.class];
}

bool x86_architecture_has_register(const struct x86_architecture *architecture,
                                   struct x86_register reg) {
  if (x86_is_vector_class(reg.class) && reg.class - X86_XMM > architecture->longest_vector)
    return false;
  /* AVX outlives SSE, and keeps its registers. */
  if (reg.class == X86_XMM && reg.number < 16 &&
      feature_set_has(&architecture->features, X86_FEATURE_AVX))
    return true;
  return feature_set_has(&architecture->features, feature_of_register(reg));
}

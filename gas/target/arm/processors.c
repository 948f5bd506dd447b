#include "gas/target/arm/processors.h"

#include "bfdlite/target/arm.h"

#include <ctype.h>

#define ARCH(name) ARM_CPU_ARCH_##name

#define EVERY_CORE "armv8.5-a armv8.1-m.main pacbti"
#define VECTORS_8_3 "rdma jscvt fcma"
#define VECTORS_8_4 VECTORS_8_3 " dotprod"
#define VECTORS_8_6 VECTORS_8_4 " bf16 i8mm"

/* A row's `name` lists all its spellings. */
static const struct arm_architecture architectures[] = {
    {"armv4 armv4xm", "armv4", ARCH(V4), 0, NULL},
    {"armv4t armv4txm", "armv4t", ARCH(V4T), 0, NULL},
    {"armv5", "armv4 v5t", ARCH(V5T), 0, NULL},
    {"armv5t armv5txm", "armv5t", ARCH(V5T), 0, NULL},
    {"armv5te armv5texp xscale", "armv5te", ARCH(V5TE), 0, NULL},
    {"armv5tej", "armv5tej", ARCH(V5TEJ), 0, NULL},
    {"armv6 armv6j", "armv6", ARCH(V6), 0, NULL},
    {"armv6k", "armv6k", ARCH(V6K), 0, NULL},
    {"armv6kz armv6zk armv6z", "armv6kz", ARCH(V6KZ), 0, NULL},
    {"armv6t2", "armv6t2", ARCH(V6T2), 0, NULL},
    {"armv6kt2", "armv6t2 v6k", ARCH(V6T2), 0, NULL},
    {"armv6zt2 armv6kzt2 armv6zkt2", "armv6t2 armv6kz", ARCH(V6T2), 0, NULL},
    {"armv7", "armv7", ARCH(V7), 0, NULL},
    {"armv7-a armv7a", "armv7-a", ARCH(V7), 'A', NULL},
    {"armv7ve", "armv7ve", ARCH(V7), 'A', NULL},
    {"armv7-r armv7r", "armv7-r", ARCH(V7), 'R', NULL},
    {"armv8-a", "armv8-a", ARCH(V8_A), 'A', NULL},
    {"armv8.1-a", "armv8.1-a", ARCH(V8_A), 'A', "rdma"},
    {"armv8.2-a", "armv8.2-a", ARCH(V8_A), 'A', "rdma"},
    {"armv8.3-a", "armv8.2-a", ARCH(V8_A), 'A', VECTORS_8_3},
    {"armv8.4-a", "armv8.4-a", ARCH(V8_A), 'A', VECTORS_8_4},
    {"armv8.5-a", "armv8.5-a", ARCH(V8_A), 'A', VECTORS_8_4},
    {"armv8.6-a armv8.7-a armv8.8-a armv8.9-a", "armv8.5-a", ARCH(V8_A), 'A', VECTORS_8_6},
    {"armv9-a", "armv8.5-a", ARCH(V9_A), 'A', VECTORS_8_4},
    {"armv9.1-a armv9.2-a armv9.3-a armv9.4-a armv9.5-a", "armv8.5-a", ARCH(V9_A), 'A',
     VECTORS_8_6},
    {"armv8-r", "armv8-r", ARCH(V8_R), 'R', NULL},
    {"armv6-m", "armv6-m", ARCH(V6_M), 'M', NULL},
    {"armv6s-m", "armv6-m", ARCH(V6S_M), 'M', NULL},
    {"armv7-m armv7m", "armv7-m", ARCH(V7), 'M', NULL},
    {"armv7e-m", "armv7e-m", ARCH(V7E_M), 'M', NULL},
    {"armv8-m.base", "armv8-m.base", ARCH(V8_M_BASE), 'M', NULL},
    {"armv8-m.main", "armv8-m.main", ARCH(V8_M_MAIN), 'M', NULL},
    {"armv8.1-m.main", "armv8.1-m.main", ARCH(V8_1_M_MAIN), 'M', NULL},
    {"all", EVERY_CORE, ARCH(V9_A), 'A', NULL},
};

/* A row of a table from names to what they stand for. A table ends with {0}. */
struct meaning {
  const char *names; /* With blanks between them. */
  const char *text;
};

/* Each processor's architecture. Its floating-point unit is optional, and has to be asked for. */
static const struct meaning cpus[] = {
    {"arm8 arm810 strongarm strongarm1 strongarm110 strongarm1100 strongarm1110 fa526 fa626",
     "armv4"},
    {"arm7t arm7tdmi arm7tdmi-s arm710t arm720t arm740t arm9 arm9tdmi arm920 arm920t arm922t "
     "arm940t ep9312",
     "armv4t"},
    {"arm10t arm10tdmi arm1020t", "armv5t"},
    {"arm9e arm946e arm946e-r0 arm946e-s arm966e arm966e-r0 arm966e-s arm968e-s arm10e arm1020 "
     "arm1020e arm1022e xscale i80200 fa606te fa616te fa626te fmp626 fa726te",
     "armv5te"},
    {"arm926ej arm926ejs arm926ej-s arm1026ej-s", "armv5tej"},
    {"arm1136j-s arm1136jf-s", "armv6"},
    {"mpcore mpcorenovfp", "armv6k"},
    {"arm1176jz-s arm1176jzf-s", "armv6kz"},
    {"arm1156t2-s arm1156t2f-s", "armv6t2"},
    {"cortex-a8", "armv7-a+sec"},
    {"cortex-a5 cortex-a9 marvell-pj4 marvell-whitney", "armv7-a+mp+sec"},
    {"cortex-a7 cortex-a12 cortex-a15 cortex-a17", "armv7ve"},
    {"cortex-r4 cortex-r4f", "armv7-r"},
    {"cortex-r5 cortex-r7 cortex-r8", "armv7-r+idiv"},
    {"cortex-r52 cortex-r52plus", "armv8-r+crc"},
    {"xgene1", "armv8-a"},
    {"cortex-a32 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m1 xgene2",
     "armv8-a+crc"},
    {"cortex-a55 cortex-a75 cortex-a76 cortex-a76ae cortex-a77 cortex-a78 cortex-a78ae "
     "cortex-a78c cortex-x1 cortex-x1c ares neoverse-n1",
     "armv8.2-a"},
    {"neoverse-v1", "armv8.4-a"},
    {"neoverse-n2", "armv8.5-a"},
    {"cortex-a710", "armv9-a"},
    {"cortex-m0 cortex-m0plus cortex-m1", "armv6s-m"},
    {"cortex-m3", "armv7-m"},
    {"cortex-m4 cortex-m7", "armv7e-m"},
    {"cortex-m23", "armv8-m.base"},
    {"cortex-m33 cortex-m35p", "armv8-m.main+dsp"},
    {"cortex-m55", "armv8.1-m.main+mve.fp+fp.dp"},
    {"cortex-m52 cortex-m85", "armv8.1-m.main+mve.fp+fp.dp+pacbti"},
    {"all", "all"},
    {0},
};

/* Tag_CPU_name, where it is not the name in capitals or in the style of "Cortex-M4". */
static const struct meaning titles[] = {
    {"arm920 ep9312", "ARM920T"},
    {"arm1020", "ARM1020E"},
    {"arm926ej arm926ejs", "ARM926EJ-S"},
    {"arm946e", "ARM946E-S"},
    {"arm966e", "ARM966E-S"},
    {"mpcore mpcorenovfp", "MPCore"},
    {"cortex-m0plus", "Cortex-M0+"},
    {"cortex-r52plus", "Cortex-R52+"},
    {"exynos-m1", "Samsung Exynos M1"},
    {"xgene1", "APM X-Gene 1"},
    {"xgene2", "APM X-Gene 2"},
    {"ares", "Ares"},
    {"neoverse-n1", "Neoverse N1"},
    {"neoverse-n2", "Neoverse N2"},
    {"neoverse-v1", "Neoverse V1"},
    {0},
};

static const struct meaning fpus[] = {
    {"softvfp softfpa none", ""},
    {"vfpxd", "vfp"},
    {"vfp vfpv2 vfp9 vfp10 vfp10-r0 softvfp+vfp arm1020t arm1020e arm1136jf-s", "fp-double"},
    {"vfpv3xd", "vfpv3"},
    {"vfpv3xd-fp16", "vfpv3 fp16-convert"},
    {"vfpv3-d16", "vfpv3 fp-double"},
    {"vfpv3-d16-fp16", "vfpv3 fp-double fp16-convert"},
    {"vfpv3 vfp3", "vfpv3 d32"},
    {"vfpv3-fp16", "vfpv3 d32 fp16-convert"},
    {"fpv4-sp-d16 vfpv4-sp-d16", "vfpv4"},
    {"vfpv4-d16", "vfpv4 fp-double"},
    {"vfpv4", "vfpv4 d32"},
    {"fpv5-sp-d16", "fpv5"},
    {"fpv5-d16", "fpv5 fp-double"},
    {"fp-armv8", "fpv5 d32"},
    {"neon neon-vfpv3", "neon"},
    {"neon-fp16", "neon fp16-convert"},
    {"neon-vfpv4", "neon vfpv4"},
    {"neon-fp-armv8", "neon fpv5"},
    {"neon-fp-armv8.1", "rdma fpv5"},
    {"crypto-neon-fp-armv8", "crypto fpv5"},
    {"crypto-neon-fp-armv8.1", "crypto rdma fpv5"},
    /* clang's names for the units of Armv8.1-M. */
    {"fp-armv8-fullfp16-sp-d16", "fp16"},
    {"fp-armv8-fullfp16-d16", "fp16 fp-double"},
    {0},
};

/* An extension means what its first row says whose `base` the processor has. With "no" before its
   name, the first of its features goes, and all that rests on that. */
static const struct extension {
  const char *name;
  uint16_t base;
  const char *features;
} extensions[] = {
    {"fp", ARM_FEATURE_V8, "vfp fpv5 d32"},
    {"fp", ARM_FEATURE_V8_1M, "vfp fp16"},
    {"fp", ARM_FEATURE_V8M_MAIN, "vfp fpv5"},
    {"fp", ARM_FEATURE_ARMV7E_M, "vfp vfpv4"},
    {"fp", ARM_FEATURE_ARMV7VE, "vfp vfpv4 fp-double"},
    {"fp", ARM_FEATURE_V7, "vfp vfpv3 fp-double"},
    {"fp", ARM_FEATURE_ARMV5TE, "vfp fp-double"},
    {"fp.sp", ARM_FEATURE_V8, "vfp fpv5"},
    {"fp.sp", ARM_FEATURE_ARMV7_R, "vfp vfpv3"},
    {"fp.dp", ARM_FEATURE_V8_1M, "fp-double fp16"},
    {"fp.dp", ARM_FEATURE_ARMV7_M, "fp-double fpv5"},
    {"fp.dp", ARM_FEATURE_ARMV7_R, "fp-double vfpv3"},
    {"fpv5", ARM_FEATURE_ARMV7E_M, "fpv5"},
    {"fp16", ARM_FEATURE_ARMV8_4_A, "fp16 fp16fml"},
    {"fp16", ARM_FEATURE_ARMV8_2_A, "fp16 neon"},
    {"fp16", ARM_FEATURE_V8_1M, "fp16"},
    {"fp16fml", ARM_FEATURE_ARMV8_2_A, "fp16fml"},
    {"simd", ARM_FEATURE_V8, "neon fpv5"},
    {"simd", ARM_FEATURE_ARMV7VE, "neon vfpv4"},
    {"simd", ARM_FEATURE_ARMV7_A, "neon"},
    {"crypto", ARM_FEATURE_V8, "crypto fpv5"},
    {"rdma", ARM_FEATURE_V8, "rdma fpv5"},
    {"dotprod", ARM_FEATURE_ARMV8_2_A, "dotprod fpv5"},
    {"bf16", ARM_FEATURE_ARMV8_2_A, "bf16 fpv5"},
    {"i8mm", ARM_FEATURE_ARMV8_2_A, "i8mm fpv5"},
    {"crc", ARM_FEATURE_V8, "crc"},
    {"pan", ARM_FEATURE_V8, "pan"},
    {"predres", ARM_FEATURE_V8, "predres"},
    {"ras", ARM_FEATURE_V8, "ras"},
    {"sb", ARM_FEATURE_V8, "sb"},
    {"idiv", ARM_FEATURE_ARMV7_A, "idiv-a32"},
    {"mp", ARM_FEATURE_ARMV7_A, "mp"},
    {"sec", ARM_FEATURE_ARMV6K, "sec"},
    {"virt", ARM_FEATURE_ARMV7_A, "virt"},
    {"os", ARM_FEATURE_ARMV6_M, "thumb"},
    {"dsp", ARM_FEATURE_V8M_MAIN, "dsp"},
    {"mve", ARM_FEATURE_V8_1M, "mve"},
    {"mve.fp", ARM_FEATURE_V8_1M, "mve-fp"},
    {"pacbti", ARM_FEATURE_V8_1M, "pacbti"},
    {"cdecp0", ARM_FEATURE_V8M_MAIN, "cdecp0"},
    {"cdecp1", ARM_FEATURE_V8M_MAIN, "cdecp1"},
    {"cdecp2", ARM_FEATURE_V8M_MAIN, "cdecp2"},
    {"cdecp3", ARM_FEATURE_V8M_MAIN, "cdecp3"},
    {"cdecp4", ARM_FEATURE_V8M_MAIN, "cdecp4"},
    {"cdecp5", ARM_FEATURE_V8M_MAIN, "cdecp5"},
    {"cdecp6", ARM_FEATURE_V8M_MAIN, "cdecp6"},
    {"cdecp7", ARM_FEATURE_V8M_MAIN, "cdecp7"},
};

static bool is_among(struct string name, const char *names) {
  struct string rest = string_of(names);
  for (struct string next; string_next_field(&rest, ' ', &next);)
    if (string_equal(next, name))
      return true;
  return false;
}

static const char *meaning_of(const struct meaning *row, struct string name) {
  while (row->names && !is_among(name, row->names))
    row++;
  return row->text;
}

void arm_enable_features(struct feature_set *set, const char *names) {
  struct string rest = string_of(names);
  unsigned feature;
  for (struct string name; string_next_field(&rest, ' ', &name);)
    if (feature_find(arm_features, ARM_FEATURE_COUNT, name, &feature))
      feature_set_enable(set, arm_features, feature);
}

/* Architectures come last among the features, and stay whatever they lose. */
static void disable(struct feature_set *set, unsigned feature) {
  feature_set_disable(set, arm_features, ARM_FEATURE_ARMV4, feature);
  if (!ARM_HAS(set, VFP) && !ARM_HAS(set, MVE))
    feature_set_remove(set, ARM_FEATURE_FP_REGISTERS);
}

struct feature_set arm_allowed_features(const struct arm_processor *processor) {
  struct feature_set features = processor->core;
  feature_set_add_all(&features, &processor->fpu);
  if (!ARM_HAS(&features, NEON))
    feature_set_remove(&features, ARM_FEATURE_RDMA);
  /* Armv8-A and Armv8-R have dropped swp. The architecture "all" has the M profile too. */
  if (ARM_HAS(&features, V8) && !ARM_HAS(&features, M_PROFILE))
    feature_set_remove(&features, ARM_FEATURE_SWP);
  if (!processor->architecture)
    arm_enable_features(&features, EVERY_CORE);
  else if (processor->architecture->vectors && ARM_HAS(&features, NEON))
    arm_enable_features(&features, processor->architecture->vectors);
  return features;
}

const struct arm_architecture *arm_find_architecture(struct string name) {
  for (size_t i = 0; i < COUNT_OF(architectures); i++)
    if (is_among(name, architectures[i].name))
      return &architectures[i];
  return NULL;
}

/* NAME with all but its first KEPT characters in capitals. */
static char *capitalized(struct arena *arena, struct string name, size_t kept) {
  char *title = arena_copy_string(arena, name);
  for (size_t i = kept; i < name.length; i++)
    title[i] = (char)toupper((unsigned char)title[i]);
  return title;
}

/* From Armv8.1-A on, GNU as records RDMA in the attributes even without NEON, until .fpu names a
   unit. */
static void record_rdma(struct arm_processor *processor) {
  if (processor->architecture && processor->architecture->vectors)
    feature_set_add(&processor->core, ARM_FEATURE_RDMA);
}

static bool choose_architecture(struct arm_processor *processor, struct arena *arena,
                                struct string name) {
  const struct arm_architecture *architecture = arm_find_architecture(name);
  if (!architecture)
    return false;
  *processor = (struct arm_processor){.architecture = architecture, .fpu = processor->fpu};
  arm_enable_features(&processor->core, architecture->features);
  record_rdma(processor);
  processor->title = string_starts_with(name, "armv") ? capitalized(arena, name, 0) + strlen("armv")
                                                      : arena_copy_string(arena, name);
  return true;
}

static const char *title_of_cpu(struct arena *arena, struct string name) {
  const char *listed = meaning_of(titles, name);
  if (listed)
    return listed;
  if (!string_starts_with(name, "cortex-"))
    return capitalized(arena, name, 0);
  char *title = capitalized(arena, name, strlen("cortex-"));
  title[0] = 'C';
  return title;
}

static bool choose_cpu(struct arm_processor *processor, struct arena *arena, struct string name) {
  const char *architecture = meaning_of(cpus, name);
  if (!architecture)
    return false;
  arm_choose(processor, arena, ARM_ARCHITECTURE, string_of(architecture));
  processor->title = title_of_cpu(arena, name);
  return true;
}

/* The unit replaces whatever extensions have brought, but for what no unit's name can ask for. */
static bool choose_fpu(struct arm_processor *processor, struct string name) {
  const char *features = meaning_of(fpus, name);
  if (!features)
    return false;
  struct feature_set of_units = {0};
  arm_enable_features(&of_units, "crypto rdma fpv5");
  if (ARM_HAS(&processor->core, MVE))
    feature_set_remove(&of_units, ARM_FEATURE_FP_REGISTERS);
  for (size_t i = 0; i < FEATURE_SET_WORDS; i++)
    processor->core.words[i] &= ~of_units.words[i];
  processor->fpu = (struct feature_set){0};
  arm_enable_features(&processor->fpu, features);
  return true;
}

/* The features of the extension NAME on this processor, or null. */
static const char *features_of_extension(const struct arm_processor *processor, struct string name,
                                         bool *is_known) {
  const struct feature_set features = arm_allowed_features(processor);
  for (size_t i = 0; i < COUNT_OF(extensions); i++) {
    if (!string_is(name, extensions[i].name))
      continue;
    *is_known = true;
    if (feature_set_has(&features, extensions[i].base))
      return extensions[i].features;
  }
  return meaning_of(fpus, name);
}

static const char *apply_extension(struct arm_processor *processor, struct arena *arena,
                                   struct string text) {
  bool removes = string_starts_with(text, "no");
  struct string name = removes ? (struct string){text.data + 2, text.length - 2} : text;
  bool is_known = false;
  const char *features = features_of_extension(processor, name, &is_known);
  unsigned first;
  if (!features && !(is_known && removes))
    return arena_printf(arena,
                        is_known ? "architectural extension `%.*s' is not allowed for the current "
                                   "base architecture"
                                 : "unknown architectural extension `%.*s'",
                        STRING_ARGUMENTS(text));
  if (!removes) {
    arm_enable_features(&processor->core, features);
    record_rdma(processor);
  } else if (features && feature_find(arm_features, ARM_FEATURE_COUNT,
                                      (struct string){features, strcspn(features, " ")}, &first)) {
    disable(&processor->core, first);
    disable(&processor->fpu, first);
  }
  return NULL;
}

const char *arm_choose(struct arm_processor *processor, struct arena *arena,
                       enum arm_name_kind kind, struct string text) {
  struct string name = text;
  if (kind == ARM_FPU)
    return choose_fpu(processor, name) ? NULL
                                       : arena_printf(arena, "unknown floating point format `%.*s'",
                                                      STRING_ARGUMENTS(name));
  string_next_field(&text, '+', &name);
  if (kind == ARM_ARCHITECTURE && !choose_architecture(processor, arena, name))
    return arena_printf(arena, "unknown architecture `%.*s'", STRING_ARGUMENTS(name));
  if (kind == ARM_CPU && !choose_cpu(processor, arena, name))
    return arena_printf(arena, "unknown cpu `%.*s'", STRING_ARGUMENTS(name));
  const char *problem = kind == ARM_EXTENSION ? apply_extension(processor, arena, name) : NULL;
  while (!problem && string_next_field(&text, '+', &name))
    problem = apply_extension(processor, arena, name);
  return problem;
}

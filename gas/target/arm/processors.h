/* The names of Arm's architectures, processors, floating-point units and extensions, and the
   features that each stands for. */
#ifndef BINLITE_GAS_TARGET_ARM_PROCESSORS_H
#define BINLITE_GAS_TARGET_ARM_PROCESSORS_H

#include "opcodes/arm/encoder.h"
#include "support/arena.h"

#define ARM_HAS(set, name) feature_set_has(set, ARM_FEATURE_##name)

struct arm_architecture {
  const char *name;
  const char *features; /* Their names, with blanks between. */
  uint8_t tag;          /* An enum arm_cpu_arch. */
  char profile;         /* 'A', 'R', 'M' or 0. */
  const char *vectors;  /* What it adds to NEON, where that is present. May be null. */
};

/* A zeroed one has nothing chosen, and allows the integer instructions of every architecture. */
struct arm_processor {
  const struct arm_architecture *architecture;
  const char *title;       /* For Tag_CPU_name. */
  struct feature_set core; /* Of the architecture and its extensions. */
  struct feature_set fpu;
};

enum arm_name_kind { ARM_ARCHITECTURE, ARM_CPU, ARM_EXTENSION, ARM_FPU };

/* TEXT is a name of this KIND, and then extensions, each after a plus sign. Returns null, or a
   message that says which part is wrong. */
const char *arm_choose(struct arm_processor *processor, struct arena *arena,
                       enum arm_name_kind kind, struct string text);

/* Null if there is none. */
const struct arm_architecture *arm_find_architecture(struct string name);

struct feature_set arm_allowed_features(const struct arm_processor *processor);

/* NAMES has blanks between the names of features. Adds those, and all that they imply. */
void arm_enable_features(struct feature_set *set, const char *names);

#endif

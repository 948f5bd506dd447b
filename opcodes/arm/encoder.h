/* Encoding A32 and T32 instructions, and the names that a parser has to recognise for that.

   An assembler calls arm_find_mnemonic, parses the arguments into a struct arm_instruction, and
   calls arm_encode. For each argument that was ARM_UNKNOWN it later calls arm_fill. */
#ifndef BINLITE_OPCODES_ARM_ENCODER_H
#define BINLITE_OPCODES_ARM_ENCODER_H

#include "opcodes/arm/feature_numbers.h"
#include "opcodes/arm/instruction.h"

enum arm_width { ARM_ANY_WIDTH, ARM_NARROW, ARM_WIDE };

/* One way to split a name. "vmovlt" is vmov if less than, and also an instruction of Helium. */
struct arm_reading {
  uint16_t stem;     /* The name without its condition or predicate, but with any "s". */
  uint8_t condition; /* An enum arm_condition. */
  uint8_t predicate; /* An enum arm_predicate. */
};

enum { ARM_MAX_READINGS = 3 };

struct arm_mnemonic {
  struct arm_reading readings[ARM_MAX_READINGS];
  uint8_t reading_count;
  uint8_t width;                /* An enum arm_width, from ".n" or ".w". A caller may change it. */
  uint8_t types[ARM_MAX_TYPES]; /* Each an enum arm_type. */
  uint16_t classes;             /* A bit for each enum arm_class that some form takes. */
};

/* TEXT is the whole of "addseq.w" or "vcvt.s32.f32", in either case. The spellings of divided
   syntax are known too: "addeqs", "ldmnefd", "fldmiax", "faddd". The result depends on nothing
   else, so it can be cached. */
bool arm_find_mnemonic(struct string text, struct arm_mnemonic *mnemonic);

/* The name of a mnemonic's first reading: "ldr" for "ldreq.w". */
struct string arm_stem_name(const struct arm_mnemonic *mnemonic);

/* Where this is false, the name of such a register is a symbol, as in "bl s1". */
static inline bool arm_takes_class(const struct arm_mnemonic *mnemonic, enum arm_class class) {
  return mnemonic->classes >> class & 1;
}

/* Whether NAME is an ARM_NAME to this mnemonic, and so no symbol. Try registers first. */
bool arm_takes_name(const struct arm_mnemonic *mnemonic, struct string name);

/* Where an instruction stands. */
struct arm_context {
  const struct feature_set *features;
  bool is_thumb;
  bool is_divided; /* In Thumb code: 16-bit instructions set the flags though they have no "s". */
  /* An IT block that the source has opened covers it. Outside one, a Thumb instruction with a
     condition is encoded as if inside, unless it is a branch that can hold its own. */
  bool is_in_it_block;
  bool is_in_vpt_block; /* This only chooses among the readings. */
};

struct arm_code {
  /* In Thumb code of four bytes, the halfword that comes first is the upper one. */
  uint32_t word;
  uint16_t form;
  uint8_t size;      /* 2 or 4. It is 0 for an "it" in A32 code, where the word is Thumb's. */
  uint8_t omitted;   /* A bit for each of the form's operands that had no argument. */
  uint8_t condition; /* These two are from the reading that fitted. */
  uint8_t predicate;
  uint8_t traits; /* Of enum arm_trait. */
};

enum { ARM_MESSAGE_ROOM = 256 };

struct arm_encoding {
  struct arm_code code;
  /* If `code` is narrow only in the hope that an unknown argument will fit, this is the wide form
     to relax to. Otherwise its size is zero. */
  struct arm_code wide;
  const char *warning;          /* Null, or why the instruction is unpredictable or deprecated. */
  char error[ARM_MESSAGE_ROOM]; /* After a failure: why, by the form that came closest. */
};

/* Chooses the form as GNU as does, with its substitutions: mvn for mov, sub for add, addw for add,
   str for a push of one register. "ldr r0, =1" and ":lower16:" are the caller's to rewrite. */
bool arm_encode(const struct arm_context *context, const struct arm_mnemonic *mnemonic,
                const struct arm_instruction *instruction, struct arm_encoding *encoding);

/* What CODE needs of the processor, for an assembler that records what was used. */
const struct feature_requirement *arm_requirement_of(const struct arm_code *code);

/* POSITION counts the arguments that arm_encode was given, from zero. */
enum arm_field arm_field_of(const struct arm_code *code, unsigned position);

/* What the label of an instruction at ADDRESS counts from: the PC, aligned if need be. */
uint64_t arm_label_base(const struct arm_code *code, unsigned position, uint64_t address);

/* Gives an unknown argument its value. That of a label is the target less arm_label_base, or the
   addend that a relocation is to find there. The instruction keeps its size, but may turn into its
   opposite, such as sub for add. On failure CODE is unchanged, and ERROR, unless null, says why. */
bool arm_fill(struct arm_code *code, unsigned position, int64_t value,
              char error[ARM_MESSAGE_ROOM]);

#endif

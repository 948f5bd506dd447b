/* What the assembler needs from an instruction set: one table of facts and hooks. Generic code
   never tests for a machine. A hook may be null unless its comment says that it is needed. */
#ifndef BINLITE_GAS_TARGET_TARGET_H
#define BINLITE_GAS_TARGET_TARGET_H

#include "bfdlite/target/target.h"
#include "gas/section.h"
#include "support/options.h"

/* A table ends with {0}. The handler finds `as->pos` after the name, and leaves it at the end of
   the statement. */
struct directive {
  const char *name; /* With its dot. */
  void (*handle)(struct assembler *as, int variant);
  int variant;
};

/* A section whose type and flags follow from its name. A table ends with {0}. */
struct known_section {
  const char *name; /* A final '*' stands for anything, and a final '.' for nothing or ".ANY". */
  uint32_t type;
  uint64_t flags;
};

/* What is about to be added to a section, other than an instruction. A fill counts as padding. */
enum content { CONTENT_DATA, CONTENT_DATA_PADDING, CONTENT_CODE_PADDING };

struct call_frame_facts {
  int cie_version;
  unsigned code_alignment, return_column;
  int data_alignment;
  unsigned stack_pointer; /* At entry, the CFA is this register plus `entry_offset`. */
  unsigned entry_offset;
  bool return_address_is_pushed;
};

/* Relocation types for a distance that the linker may change: what is added, or set, and what is
   subtracted. Indexed by the field's size in bytes. Index 0 is the low six bits of a byte. */
struct difference_relocations {
  uint32_t add[9], set[9], subtract[9];
};

struct assembler_target {
  uint16_t machines[2]; /* The EM_ numbers that it serves. */
  const struct option_row *options;

  /* Needed. Options have been read. Sets `target_state`, and may change `machine` or `elf_flags`.
   */
  void (*start)(struct assembler *as);
  /* All is read, and layout is next: the time for literal pools and attribute sections. */
  void (*finish)(struct assembler *as);

  /* Syntax. */
  const char *comment_characters;      /* Start a comment anywhere. */
  const char *line_comment_characters; /* Start one only in place of a statement. */
  bool has_double_slash_comments;
  /* Beside those of names, the characters between which a blank separates a macro's arguments. */
  const char *word_characters;
  bool aligns_by_power;             /* `.align 3` means 8 bytes. */
  unsigned default_alignment_power; /* What `.align` and `.align 0` mean. */
  unsigned word_size;               /* Of .word. */
  /* These come before the generic ones of the same name. */
  const struct directive *directives;
  const struct known_section *known_sections;
  const struct named_value *section_flags; /* Letters for .section, each as a one-letter name. */
  const struct named_value *section_types;
  bool writes_all_section_symbols; /* Not only those that relocations use. */

  /* Needed. `as->pos` is at the mnemonic, which is WORD or starts with it. */
  void (*assemble)(struct assembler *as, struct string word);
  /* Reads an operand of an expression that starts with a sign of the target's own, such as a
     register. Returns false if none is next. */
  bool (*parse_operand)(struct assembler *as, struct expression *result);
  /* The code for the suffix @NAME, or 0. */
  unsigned (*find_modifier)(struct assembler *as, struct string name);
  bool has_bracketed_modifiers; /* The suffix is written (NAME). */
  /* Needed with find_modifier: stores data whose expression had a suffix. */
  void (*emit_modified)(struct assembler *as, const struct expression *expression, unsigned size,
                        unsigned modifier);
  /* For mapping symbols. */
  void (*before_content)(struct assembler *as, enum content content);
  void (*after_label)(struct assembler *as, struct symbol *label);

  /* Padding in code. */
  /* Needed. What write_nops has to know of the current mode, for a fragment's `variant`. */
  uint8_t (*code_variant)(struct assembler *as);
  /* Needed. Writes SIZE bytes of instructions that do nothing, for the tail of FRAGMENT. */
  void (*write_nops)(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                     uint64_t size);
  /* Returns true if the target has aligned the code itself, as with a relocation. */
  bool (*align_code)(struct assembler *as, unsigned power);
  /* Needed with mapping symbols: the size of the smallest instruction that can pad FRAGMENT. */
  unsigned (*smallest_nop)(const struct fragment *fragment);
  /* A section of code ends on a multiple of its alignment, or of this if that is less. */
  uint64_t code_section_boundary;
  uint8_t padding_byte; /* A nop, for the end of a code section in COFF. */

  /* Branch relaxation, which a target needs if it makes TAIL_BRANCH. */
  /* Returns the branch's first size. IS_NEAR says whether its label is in its own section. Sets
     `is_final` unless the label is near, and no other definition can replace it. */
  unsigned (*start_branch)(struct assembler *as, struct fragment *fragment, bool is_near);
  /* Returns the size for a label at DISTANCE from the start of the tail. A branch must stop
     shrinking after a few calls. */
  unsigned (*relax_branch)(struct assembler *as, struct fragment *fragment, int64_t distance);
  /* DISTANCE is to where the last sweep left the label, not to where this one will move it. */
  bool uses_last_addresses;
  /* In place of relax_branch, for a target that measures the distance itself. It also gets the
     branches that are not near, and must make those final. STRETCH is how far this sweep has moved
     the branch; it has yet to move the fragments that follow. */
  unsigned (*measure_branch)(struct assembler *as, struct fragment *fragment, int64_t stretch);
  /* Writes the branch at its final size, and may add fixups. */
  void (*write_branch)(struct assembler *as, struct fragment *fragment, uint8_t *at);

  /* Fixups, whose values have been worked out as far as they can be. */
  /* Needed. Gives the relocation type, or 0 if there is none, and may change the addend. It gets
     every fixup that is left to the linker, with the symbol that the relocation will have. */
  uint32_t (*choose_relocation)(struct assembler *as, struct fixup *fixup);
  /* Whether to leave to the linker a fixup that could be filled in now. */
  bool (*keeps_relocation)(struct assembler *as, const struct fixup *fixup);
  /* Whether a local symbol must not be replaced by its section's. */
  bool (*needs_symbol)(struct assembler *as, const struct fixup *fixup);
  /* Fills in a field whose type is not FIXUP_DATA. Without it, all fields are whole bytes. */
  void (*patch)(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at);
  /* For a target whose linker relaxes code. It makes every section of code relaxable. */
  const struct difference_relocations *differences;
  /* After layout: adds fixups for a LEB128 tail that is a distance which the linker may change. */
  void (*relocate_leb)(struct assembler *as, struct fragment *fragment);

  /* Debugging and unwinding. All are needed. */
  struct call_frame_facts (*call_frame_facts)(struct assembler *as);
  /* Reads a register's name and gives its number in call frame information. Returns false, and
     takes nothing, if no register is next. */
  bool (*parse_frame_register)(struct assembler *as, int64_t *number);
  unsigned minimum_instruction_size;
};

/* Null if the assembler has no such target. */
const struct assembler_target *assembler_target_for(const struct target *machine);

#endif

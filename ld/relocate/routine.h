/* The fast paths of scanning and of applying relocations. Each takes those of SECTION from FIRST
   on, stops at END or at one that it leaves to the general code, and returns that index. */
#ifndef BINLITE_LD_RELOCATE_ROUTINE_H
#define BINLITE_LD_RELOCATE_ROUTINE_H

#include "ld/link.h"

/* relocation_of for an Elf64_Rela, the only form that these paths take. */
static ALWAYS_INLINE struct elf_relocation wide_relocation_of(const struct input_section *section,
                                                              size_t index) {
  struct elf_encoding wide = {.is_64 = true};
  size_t size = elf_relocation_entry_size(wide, true);
  return elf_decode_relocation(wide, true, section->relocations + index * size);
}

/* Null if the relocation is not routine, or is damaged. */
static ALWAYS_INLINE const struct relocation_rule *routine_rule(const struct link *link,
                                                                const struct input_section *section,
                                                                struct elf_relocation relocation) {
  bool is_routine = relocation.type < link->machine->relocation_count &&
                    link->rules[relocation.type].is_routine &&
                    relocation.symbol < section->file->symbol_count &&
                    relocation.offset < section->input_size;
  return is_routine ? &link->rules[relocation.type] : NULL;
}

static ALWAYS_INLINE bool starts_routine_run(const struct link *link,
                                             const struct input_section *section, uint32_t first,
                                             uint32_t end) {
  return first < end && section->has_addends && section->file->elf.encoding.is_64 &&
         routine_rule(link, section, wide_relocation_of(section, first));
}

/* The loops. Call them through the two functions below. */
uint32_t skip_routine_run(const struct link *link, const struct input_section *section,
                          uint32_t first, uint32_t end);
uint32_t apply_routine_run(const struct link *link, const struct input_section *section,
                           uint32_t first, uint32_t end, uint8_t *restrict out, uint64_t shift);

/* Passes over relocations that need nothing, or only the PLT entry that their symbol has. */
static ALWAYS_INLINE uint32_t skip_routine(const struct link *link,
                                           const struct input_section *section, uint32_t first,
                                           uint32_t end) {
  return starts_routine_run(link, section, first, end) ? skip_routine_run(link, section, first, end)
                                                       : first;
}

/* The input's byte at offset N is at OUT[N - SHIFT]. */
static ALWAYS_INLINE uint32_t apply_routine(const struct link *link,
                                            const struct input_section *section, uint32_t first,
                                            uint32_t end, uint8_t *out, uint64_t shift) {
  return starts_routine_run(link, section, first, end)
             ? apply_routine_run(link, section, first, end, out, shift)
             : first;
}

#endif

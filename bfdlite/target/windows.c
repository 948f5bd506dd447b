/* The machines of Windows and UEFI, whose objects are COFF and whose programs are PE images. */
#include "bfdlite/target/windows.h"

#include "bfdlite/coff/format.h"
#include "support/triple.h"

/* A distance counts from LEAD bytes after the start of the field. */
#define DISTANCE(text, bytes, lead)                                                                \
  { text, bytes, RELOCATION_PC_RELATIVE, RANGE_SIGNED, .bias = (lead) }
#define ROW(text, bytes, how, fit)                                                                 \
  { text, bytes, RELOCATION_##how, .range = RANGE_##fit }

static const struct relocation_type x86_64_relocations[] = {
    [COFF_AMD64_ABSOLUTE] = ROW("IMAGE_REL_AMD64_ABSOLUTE", 0, NONE, ANY),
    [COFF_AMD64_ADDR64] = ROW("IMAGE_REL_AMD64_ADDR64", 8, ABSOLUTE, ANY),
    [COFF_AMD64_ADDR32] = ROW("IMAGE_REL_AMD64_ADDR32", 4, ABSOLUTE, EITHER),
    [COFF_AMD64_ADDR32NB] = ROW("IMAGE_REL_AMD64_ADDR32NB", 4, IMAGE_RELATIVE, EITHER),
    [COFF_AMD64_REL32] = DISTANCE("IMAGE_REL_AMD64_REL32", 4, 4),
    [COFF_AMD64_REL32_1] = DISTANCE("IMAGE_REL_AMD64_REL32_1", 4, 5),
    [COFF_AMD64_REL32_2] = DISTANCE("IMAGE_REL_AMD64_REL32_2", 4, 6),
    [COFF_AMD64_REL32_3] = DISTANCE("IMAGE_REL_AMD64_REL32_3", 4, 7),
    [COFF_AMD64_REL32_4] = DISTANCE("IMAGE_REL_AMD64_REL32_4", 4, 8),
    [COFF_AMD64_REL32_5] = DISTANCE("IMAGE_REL_AMD64_REL32_5", 4, 9),
    [COFF_AMD64_SECTION] = ROW("IMAGE_REL_AMD64_SECTION", 2, SECTION_INDEX, UNSIGNED),
    [COFF_AMD64_SECREL] = ROW("IMAGE_REL_AMD64_SECREL", 4, SECTION_RELATIVE, EITHER),
    [COFF_AMD64_PC64] = DISTANCE("R_X86_64_PC64", 8, 8),
    [COFF_AMD64_8] = ROW("R_X86_64_8", 1, ABSOLUTE, EITHER),
    [COFF_AMD64_16] = ROW("R_X86_64_16", 2, ABSOLUTE, EITHER),
    [COFF_AMD64_32S] = ROW("R_X86_64_32S", 4, ABSOLUTE, SIGNED),
    [COFF_AMD64_PC8] = DISTANCE("R_X86_64_PC8", 1, 1),
    [COFF_AMD64_PC16] = DISTANCE("R_X86_64_PC16", 2, 2),
    [COFF_AMD64_PC32] = DISTANCE("R_X86_64_PC32", 4, 4),
};

enum { I386_DIR32 = 6, I386_RVA32 = 7 };

static const struct relocation_type i386_relocations[] = {
    [I386_DIR32] = ROW("dir32", 4, ABSOLUTE, ANY),
    [I386_RVA32] = ROW("rva32", 4, IMAGE_RELATIVE, ANY),
    [10] = ROW("secidx", 2, SECTION_INDEX, UNSIGNED),
    [11] = ROW("secrel32", 4, SECTION_RELATIVE, ANY),
    [15] = ROW("8", 1, ABSOLUTE, EITHER),
    [16] = ROW("16", 2, ABSOLUTE, EITHER),
    [17] = ROW("32", 4, ABSOLUTE, ANY),
    [18] = DISTANCE("DISP8", 1, 1),
    [19] = DISTANCE("DISP16", 2, 2),
    [20] = DISTANCE("DISP32", 4, 4),
};

const struct target pe_x86_64_target = {
    .format = FORMAT_COFF,
    .format_name = "pe-x86-64",
    .architecture = "i386:x86-64",
    .triple = WINDOWS_TRIPLE,
    .machine = EM_X86_64,
    .encoding = {.is_64 = true},
    .max_page_size = 0x1000,
    .relocations = x86_64_relocations,
    .relocation_count = COUNT_OF(x86_64_relocations),
    .large_section_flag = SHF_X86_64_LARGE_SECTION, /* Accepted, though COFF does not store it. */
    .coff = {COFF_MACHINE_AMD64, "pe-bigobj-x86-64", "pei-x86-64", "x86_64",
             .code_alignment_power = 4, .image_address_type = COFF_AMD64_ADDR32NB,
             .jump_type = COFF_AMD64_REL32},
};

static const struct target pe_i386_target = {
    .format = FORMAT_COFF,
    .format_name = "pe-i386",
    .architecture = "i386",
    .triple = WINDOWS_32_BIT_TRIPLE,
    .machine = EM_386,
    .max_page_size = 0x1000,
    .relocations = i386_relocations,
    .relocation_count = COUNT_OF(i386_relocations),
    .coff = {COFF_MACHINE_I386, "pe-bigobj-i386", "pei-i386", "ia32", .symbol_prefix = '_',
             .code_alignment_power = 2, .image_address_type = I386_RVA32, .jump_type = I386_DIR32},
};

/* A machine for which binlite knows UEFI images and no objects. */
#define IMAGE_ONLY_TARGET(name, architecture_name, elf_number, coff_number)                        \
  {                                                                                                \
    .format = FORMAT_COFF, .format_name = "pei-" name "-little",                                   \
    .architecture = (architecture_name), .triple = "", .machine = (elf_number),                    \
    .encoding = {.is_64 = true}, .max_page_size = 0x1000,                                          \
    .coff = {(coff_number), NULL, "pei-" name "-little", name, .code_alignment_power = 2},         \
  }

static const struct target pe_aarch64_target =
    IMAGE_ONLY_TARGET("aarch64", "aarch64", EM_AARCH64, COFF_MACHINE_ARM64);
static const struct target pe_riscv64_target =
    IMAGE_ONLY_TARGET("riscv64", "riscv:rv64", EM_RISCV, COFF_MACHINE_RISCV64);

static const struct target *const targets[] = {&pe_x86_64_target, &pe_i386_target,
                                               &pe_aarch64_target, &pe_riscv64_target};

const struct target *coff_target_at(size_t index) {
  return index < COUNT_OF(targets) ? targets[index] : NULL;
}

const struct target *coff_target_for_machine(uint16_t machine) {
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    if (targets[i]->coff.machine == machine)
      return targets[i];
  return NULL;
}

const char *coff_format_name(const struct target *target, enum coff_kind kind) {
  if (kind == COFF_IMAGE)
    return target->coff.image_format;
  if (!coff_target_has_objects(target))
    return NULL;
  return kind == COFF_BIG_OBJECT ? target->coff.big_object_format : target->format_name;
}

const char *coff_format_name_at(size_t index) {
  for (size_t i = 0; i < COUNT_OF(targets) * COFF_KIND_COUNT; i++) {
    const char *name = coff_format_name(targets[i / COFF_KIND_COUNT], i % COFF_KIND_COUNT);
    if (name && index-- == 0)
      return name;
  }
  return NULL;
}

const struct target *coff_target_for_format(const char *format_name, enum coff_kind *kind) {
  for (size_t i = 0; i < COUNT_OF(targets); i++) {
    for (enum coff_kind each = COFF_OBJECT; each < COFF_KIND_COUNT; each++) {
      const char *name = coff_format_name(targets[i], each);
      if (name && same_text(name, format_name)) {
        *kind = each;
        return targets[i];
      }
    }
  }
  return NULL;
}

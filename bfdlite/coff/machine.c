#include "bfdlite/coff/machine.h"

#include "bfdlite/coff/format.h"
#include "bfdlite/elf/constants.h"
#include "support/compiler.h"

static const struct coff_relocation_type x86_64_relocations[] = {
    [0] = {.name = "IMAGE_REL_AMD64_ABSOLUTE"},
    [1] = {"IMAGE_REL_AMD64_ADDR64", .size = 8},
    [2] = {"IMAGE_REL_AMD64_ADDR32", .size = 4},
    [3] = {"IMAGE_REL_AMD64_ADDR32NB", .size = 4},
    [4] = {"IMAGE_REL_AMD64_REL32", .is_pc_relative = true},
    [5] = {"IMAGE_REL_AMD64_REL32_1", .is_pc_relative = true},
    [6] = {"IMAGE_REL_AMD64_REL32_2", .is_pc_relative = true},
    [7] = {"IMAGE_REL_AMD64_REL32_3", .is_pc_relative = true},
    [8] = {"IMAGE_REL_AMD64_REL32_4", .is_pc_relative = true},
    [9] = {"IMAGE_REL_AMD64_REL32_5", .is_pc_relative = true},
    [10] = {.name = "IMAGE_REL_AMD64_SECTION"},
    [11] = {"IMAGE_REL_AMD64_SECREL", .size = 4, .is_section_relative = true},
    /* From here on the types are GNU's own. */
    [14] = {"R_X86_64_PC64", .is_pc_relative = true},
    [15] = {"R_X86_64_8", .size = 1},
    [16] = {"R_X86_64_16", .size = 2},
    [17] = {"R_X86_64_32S", .size = 4},
    [18] = {"R_X86_64_PC8", .is_pc_relative = true},
    [19] = {"R_X86_64_PC16", .is_pc_relative = true},
    [20] = {"R_X86_64_PC32", .is_pc_relative = true},
};

static const struct coff_relocation_type i386_relocations[] = {
    [6] = {"dir32", .size = 4},
    [7] = {"rva32", .size = 4},
    [10] = {.name = "secidx"},
    [11] = {"secrel32", .size = 4, .is_section_relative = true},
    [15] = {"8", .size = 1},
    [16] = {"16", .size = 2},
    [17] = {"32", .size = 4},
    [18] = {"DISP8", .is_pc_relative = true},
    [19] = {"DISP16", .is_pc_relative = true},
    [20] = {"DISP32", .is_pc_relative = true},
};

static const struct coff_machine machines[] = {
    {COFF_MACHINE_AMD64, EM_X86_64, true, "pe-x86-64", "pe-bigobj-x86-64", "pei-x86-64", "", 4,
     x86_64_relocations, COUNT_OF(x86_64_relocations), .image_address_type = 3, .jump_type = 4},
    {COFF_MACHINE_I386, EM_386, false, "pe-i386", "pe-bigobj-i386", "pei-i386", "_", 2,
     i386_relocations, COUNT_OF(i386_relocations), .image_address_type = 7, .jump_type = 6},
};

const struct coff_machine *coff_machine(uint16_t number) {
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    if (machines[i].number == number)
      return &machines[i];
  return NULL;
}

const struct coff_machine *coff_machine_at(size_t index) {
  return index < COUNT_OF(machines) ? &machines[index] : NULL;
}

const struct coff_relocation_type *coff_relocation_type(const struct coff_machine *machine,
                                                        uint32_t type) {
  return type < machine->relocation_count && machine->relocations[type].name
             ? &machine->relocations[type]
             : NULL;
}

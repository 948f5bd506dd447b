#include "bfdlite/target/foreign.h"

static const struct foreign_relocation powerpc_relocations[] = {
    {R_PPC_ADDR32, 4, RELOCATION_ABSOLUTE},
    {R_PPC_REL32, 4, RELOCATION_PC_RELATIVE},
    {R_PPC_DTPREL32, 4, RELOCATION_TLS_OFFSET},
    {0},
};

static const struct foreign_relocation powerpc64_relocations[] = {
    {R_PPC64_ADDR32, 4, RELOCATION_ABSOLUTE},     {R_PPC64_ADDR64, 8, RELOCATION_ABSOLUTE},
    {R_PPC64_REL32, 4, RELOCATION_PC_RELATIVE},   {R_PPC64_REL64, 8, RELOCATION_PC_RELATIVE},
    {R_PPC64_DTPREL64, 8, RELOCATION_TLS_OFFSET}, {0},
};

static const struct foreign_relocation s390_relocations[] = {
    {R_390_32, 4, RELOCATION_ABSOLUTE},          {R_390_64, 8, RELOCATION_ABSOLUTE},
    {R_390_PC32, 4, RELOCATION_PC_RELATIVE},     {R_390_PC64, 8, RELOCATION_PC_RELATIVE},
    {R_390_TLS_LDO64, 8, RELOCATION_TLS_OFFSET}, {0},
};

static const struct foreign_machine machines[] = {
    {EM_ALPHA, .has_wide_hash_entries = true},
    {EM_MIPS, .swaps_relocation_fields = true, .self_relative_tag = DT_MIPS_RLD_MAP_REL},
    {EM_PPC, .relocations = powerpc_relocations},
    {EM_PPC64, .relocations = powerpc64_relocations},
    {EM_S390, .relocations = s390_relocations, .has_wide_hash_entries = true},
};

const struct foreign_machine *foreign_machine_for(uint16_t number) {
  static const struct foreign_machine ordinary = {0};
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    if (machines[i].number == number)
      return &machines[i];
  return &ordinary;
}

bool foreign_find_relocation(const struct foreign_machine *machine, uint32_t number,
                             struct relocation_type *type) {
  for (const struct foreign_relocation *row = machine->relocations; row && row->size; row++) {
    if (row->number == number) {
      *type = (struct relocation_type){.size = row->size, .kind = row->kind};
      return true;
    }
  }
  return false;
}

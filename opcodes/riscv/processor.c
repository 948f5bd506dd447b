#include "opcodes/riscv/form.h"

void riscv_processor_init(struct riscv_processor *processor, const struct feature_set *features) {
  processor->features = *features;
  processor->is_32 = feature_set_has(features, RISCV_FEATURE_RV32);
  processor->is_embedded = feature_set_has(features, RISCV_FEATURE_E);
  processor->floats_in_x = feature_set_has(features, RISCV_FEATURE_ZFINX);
  for (unsigned i = 0; i < riscv_requirement_count; i++)
    processor->meets[i] = feature_set_meets(features, &riscv_requirements[i]);
}

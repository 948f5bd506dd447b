#include "gas/target/x86/properties.h"

#include "gas/emit.h"
#include "gas/target/x86/rewrite.h"
#include "opcodes/x86/feature_numbers.h"

/* From the x86-64 psABI. */
#define ISA_USED 0xc0010002U
#define FEATURES_USED 0xc0010001U

enum isa_level { BASELINE = 1 << 0, V2 = 1 << 1, V3 = 1 << 2, V4 = 1 << 3 };

enum used_feature {
  USES_X86 = 1 << 0,
  USES_X87 = 1 << 1,
  USES_MMX = 1 << 2,
  USES_XMM = 1 << 3,
  USES_YMM = 1 << 4,
  USES_ZMM = 1 << 5,
  USES_FXSR = 1 << 6,
  USES_XSAVE = 1 << 7,
  USES_XSAVEOPT = 1 << 8,
  USES_XSAVEC = 1 << 9,
  USES_TMM = 1 << 10,
  USES_MASK = 1 << 11,
};

/* What it says of an instruction that it needs a feature. */
static const struct {
  uint8_t levels;
  uint16_t uses;
} by_feature[X86_FEATURE_COUNT] = {
    [X86_FEATURE_8087] = {0, USES_X87},
    [X86_FEATURE_287] = {0, USES_X87},
    [X86_FEATURE_387] = {0, USES_X87},
    [X86_FEATURE_687] = {0, USES_X87},
    [X86_FEATURE_CMOV] = {BASELINE, 0},
    [X86_FEATURE_SYSCALL] = {BASELINE, 0},
    [X86_FEATURE_MMX] = {0, USES_MMX},
    [X86_FEATURE_FXSR] = {BASELINE, USES_FXSR},
    [X86_FEATURE_SSE] = {BASELINE, 0},
    [X86_FEATURE_SSE2] = {BASELINE, 0},
    [X86_FEATURE_SSE3] = {V2, 0},
    [X86_FEATURE_SSSE3] = {V2, 0},
    [X86_FEATURE_SSE4_1] = {V2, 0},
    [X86_FEATURE_SSE4_2] = {V2, 0},
    [X86_FEATURE_CRC32] = {V2, 0},
    [X86_FEATURE_POPCNT] = {V2, 0},
    [X86_FEATURE_CX16] = {V2, 0},
    [X86_FEATURE_AVX] = {V3, 0},
    [X86_FEATURE_AVX2] = {V3, 0},
    [X86_FEATURE_F16C] = {V3, 0},
    [X86_FEATURE_FMA] = {V3, 0},
    [X86_FEATURE_BMI] = {V3, 0},
    [X86_FEATURE_BMI2] = {V3, 0},
    [X86_FEATURE_LZCNT] = {V3, 0},
    [X86_FEATURE_MOVBE] = {V3, 0},
    [X86_FEATURE_XSAVE] = {V3, USES_XSAVE},
    [X86_FEATURE_XSAVEOPT] = {V3, USES_XSAVEOPT},
    [X86_FEATURE_XSAVEC] = {V3, USES_XSAVEC},
    [X86_FEATURE_XSAVES] = {V3, 0},
    [X86_FEATURE_LAHF_SAHF] = {V2, 0},
    [X86_FEATURE_3DNOW] = {0, USES_MMX},
    [X86_FEATURE_AVX512F] = {V4, 0},
    [X86_FEATURE_AVX512BW] = {V4, 0},
    [X86_FEATURE_AVX512DQ] = {V4, 0},
    [X86_FEATURE_AMX_TILE] = {0, USES_TMM},
    [X86_FEATURE_KL] = {0, USES_XMM},
    [X86_FEATURE_WIDEKL] = {0, USES_XMM},
};

static const uint16_t by_class[X86_REGISTER_CLASS_COUNT] = {
    [X86_MMX] = USES_MMX,
    [X86_XMM] = USES_XMM,
    [X86_YMM] = USES_XMM | USES_YMM,
    [X86_ZMM] = USES_XMM | USES_YMM | USES_ZMM,
    [X86_MASK] = USES_MASK,
    [X86_TILE] = USES_TMM,
};

void x86_note_used_features(struct assembler *as, const struct x86_instruction *instruction,
                            const struct x86_form *form) {
  uint32_t levels = x86_mode(as) == 64 ? BASELINE : 0;
  uint32_t uses = instruction->mask ? USES_MASK : 0;
  const struct feature_requirement *requirement = &x86_requirements[form->requirement];
  for (unsigned i = 0; i < requirement->term_count; i++) {
    levels |= by_feature[requirement->terms[i] % FEATURE_ENDS_CLAUSE].levels;
    uses |= by_feature[requirement->terms[i] % FEATURE_ENDS_CLAUSE].uses;
  }
  for (unsigned i = 0; i < instruction->operand_count; i++)
    uses |= by_class[x86_operand_types[form->operands[i]].class];
  if (x86_is_named(form, "vzeroupper vzeroall"))
    uses |= by_class[X86_YMM];
  else if (x86_is_named(form, "ldmxcsr stmxcsr vldmxcsr vstmxcsr"))
    uses |= USES_XMM;
  if (form->scheme == X86_EVEX || form->scheme == X86_APX)
    levels |= V4;
  else if (form->scheme == X86_VEX && uses & USES_XMM)
    levels |= V3;
  else if (form->scheme == X86_LEGACY && uses & USES_XMM)
    levels |= BASELINE;
  x86_settings(as)->used_isa |= levels;
  x86_settings(as)->used_features |= uses;
}

static void emit_property(struct assembler *as, uint32_t type, uint32_t bits) {
  emit_uint(as, type, 4);
  emit_uint(as, 4, 4);
  emit_uint(as, bits, address_size(as)); /* The upper half is padding. */
}

void x86_write_used_note(struct assembler *as) {
  const struct x86_settings *settings = x86_settings(as);
  if (!settings->notes_used_features)
    return;
  struct section *notes = section_named(as, ".note.gnu.property", SHT_NOTE, SHF_ALLOC);
  section_raise_alignment(notes, address_size(as));
  section_append_to(as, notes);
  emit_uint(as, sizeof ELF_NOTE_GNU, 4);
  emit_uint(as, 2 * (8 + (uint64_t)address_size(as)), 4);
  emit_uint(as, NT_GNU_PROPERTY_TYPE_0, 4);
  emit_string(as, string_of(ELF_NOTE_GNU));
  emit_property(as, ISA_USED, settings->used_isa);
  emit_property(as, FEATURES_USED, settings->used_features | USES_X86);
}

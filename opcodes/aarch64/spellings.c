/* The texts of shapes and modifiers, for the generator, the printer and parsers. */
#include "opcodes/aarch64/instruction.h"

#define TEXT(text)                                                                                 \
  { text, sizeof(text) - 1 }

const struct aarch64_spelling aarch64_shapes[AARCH64_SHAPE_COUNT] = {
    TEXT(""),     TEXT(".b"),  TEXT(".h"),  TEXT(".s"),  TEXT(".d"),  TEXT(".q"),  TEXT(".8b"),
    TEXT(".16b"), TEXT(".4h"), TEXT(".8h"), TEXT(".2s"), TEXT(".4s"), TEXT(".1d"), TEXT(".2d"),
    TEXT(".1q"),  TEXT(".4b"), TEXT(".2h"), TEXT("/m"),  TEXT("/z"),
};

const struct aarch64_spelling aarch64_modifiers[AARCH64_MODIFIER_COUNT] = {
    TEXT("lsl"),  TEXT("mul"),  TEXT("mul vl"), TEXT("lsr"),  TEXT("asr"),
    TEXT("ror"),  TEXT("msl"),  TEXT("uxtb"),   TEXT("uxth"), TEXT("uxtw"),
    TEXT("uxtx"), TEXT("sxtb"), TEXT("sxth"),   TEXT("sxtw"), TEXT("sxtx"),
};

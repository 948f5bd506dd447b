/* How registers, shapes and modifiers are spelled, for the generator, the printer and parsers. */
#include "opcodes/aarch64/instruction.h"

#define TEXT(text)                                                                                 \
  { text, sizeof(text) - 1 }

const struct aarch64_spelling aarch64_register_prefixes[AARCH64_TILES] = {
    TEXT("w"), TEXT("x"),  TEXT("b"), TEXT("h"),  TEXT("s"),  TEXT("d"),  TEXT("q"),  TEXT("v"),
    TEXT("z"), TEXT("pn"), TEXT("p"), TEXT("za"), TEXT("zt"), TEXT("za"), TEXT("za"), TEXT("za"),
};

const struct aarch64_spelling aarch64_shapes[AARCH64_SHAPE_COUNT] = {
    TEXT(""),     TEXT(".b"),  TEXT(".h"),  TEXT(".s"),  TEXT(".d"),  TEXT(".q"),  TEXT(".8b"),
    TEXT(".16b"), TEXT(".4h"), TEXT(".8h"), TEXT(".2s"), TEXT(".4s"), TEXT(".1d"), TEXT(".2d"),
    TEXT(".1q"),  TEXT(".4b"), TEXT(".2b"), TEXT(".2h"), TEXT("/m"),  TEXT("/z"),
};

const struct aarch64_spelling aarch64_modifiers[AARCH64_MODIFIER_COUNT] = {
    TEXT("lsl"),  TEXT("mul"),  TEXT("mul vl"), TEXT("lsr"),  TEXT("asr"),
    TEXT("ror"),  TEXT("msl"),  TEXT("uxtb"),   TEXT("uxth"), TEXT("uxtw"),
    TEXT("uxtx"), TEXT("sxtb"), TEXT("sxth"),   TEXT("sxtw"), TEXT("sxtx"),
};

const struct aarch64_register_part aarch64_register_parts[AARCH64_REGISTER_PART_COUNT] = {
    {"s", 14, 2}, {"_", 11, 3}, {"_c", 7, 4}, {"_c", 3, 4}, {"_", 0, 3},
};

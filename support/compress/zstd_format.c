/* The alphabets of zstd's sequences (RFC 8878, section 3.1.1.3.2). */
#include "support/compress/zstd_format.h"

const struct field_format zstd_fields[FIELD_COUNT] = {
    [FIELD_LITERALS] =
        {
            .symbols = 36,
            .max_log = 9,
            .least = 0,
            .extra_bits = {[16] = 1, 1, 1, 1,  2,  2,  3,  3,  4,  6,
                           7,        8, 9, 10, 11, 12, 13, 14, 15, 16},
            .predefined = {6, 36, {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                                   2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1}},
        },
    [FIELD_OFFSET] =
        {
            .symbols = 32,
            .max_log = 8,
            .least = 1,
            .extra_bits = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                           16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
            .predefined = {5, 29, {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
                                   1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}},
        },
    [FIELD_LENGTH] =
        {
            .symbols = 53,
            .max_log = 9,
            .least = 3,
            .extra_bits = {[32] = 1, 1, 1, 1,  2,  2,  3,  3,  4,  4, 5,
                           7,        8, 9, 10, 11, 12, 13, 14, 15, 16},
            .predefined = {6, 53, {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                                   1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                                   1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1}},
        },
};

void zstd_field_bases(const struct field_format *field, uint32_t *bases) {
  bases[0] = field->least;
  for (unsigned symbol = 1; symbol < field->symbols; symbol++)
    bases[symbol] = bases[symbol - 1] + (UINT32_C(1) << field->extra_bits[symbol - 1]);
}

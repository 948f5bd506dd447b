/* Choosing the lengths of a prefix code. */
#ifndef BINLITE_SUPPORT_COMPRESS_HUFFMAN_H
#define BINLITE_SUPPORT_COMPRESS_HUFFMAN_H

#include <stdint.h>

enum { HUFFMAN_MAX_SYMBOLS = 288, HUFFMAN_MAX_LENGTH = 15 };

/* Gives each symbol that occurs a length of at most MAX_LENGTH, and the others zero. The code is
   always complete, so if fewer than two symbols occur, some that do not are given a length too. */
void huffman_lengths(const uint32_t *counts, unsigned symbols, unsigned max_length,
                     uint8_t *lengths);

#endif

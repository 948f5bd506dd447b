/* The sets of names that operands take: conditions, barriers, system registers and the like. */
#ifndef BINLITE_OPCODES_AARCH64_GENERATOR_WORDS_H
#define BINLITE_OPCODES_AARCH64_GENERATOR_WORDS_H

#include "opcodes/generator/table.h"

/* Takes a row "words SET NAME=VALUE...". Its words have REQUIREMENT unless it states another. */
void words_add_row(const struct table_row *row, uint16_t requirement);

/* The value of a word that an operand spells out. Such words are set zero. */
int16_t words_add_literal(struct string name);

uint8_t words_find_set(struct string name);
void words_print(void);

#endif

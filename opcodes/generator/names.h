/* Builds a pool of names and hash indexes into it, and prints them as C. opcodes/name_index.h reads
   them. There is one pool for a generator. */
#ifndef BINLITE_OPCODES_GENERATOR_NAMES_H
#define BINLITE_OPCODES_GENERATOR_NAMES_H

#include "opcodes/name_index.h"

/* The offset of NAME in the pool. Equal names share one. */
uint16_t names_intern(struct string name);
struct string names_text(uint16_t offset);

/* The slot that holds NAME, or the empty one where it now belongs: give that a value. */
struct name_slot *names_claim_slot(struct name_slot *slots, size_t slot_count, struct string name);

void names_print_pool(const char *variable);
void names_print_index(const char *variable, const struct name_slot *slots, size_t slot_count);

#endif

/* For -mx86-used-note: the GNU properties that say which instruction sets an object uses. */
#ifndef BINLITE_GAS_TARGET_X86_PROPERTIES_H
#define BINLITE_GAS_TARGET_X86_PROPERTIES_H

#include "gas/target/x86/x86.h"

void x86_note_used_features(struct assembler *as, const struct x86_instruction *instruction,
                            const struct x86_form *form);

/* Adds the note to .note.gnu.property, if it has been asked for. */
void x86_write_used_note(struct assembler *as);

#endif

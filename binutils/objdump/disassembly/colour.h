/* Colour for instructions and for the places that they name. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_COLOUR_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_COLOUR_H

#include "opcodes/disassembler.h"
#include "support/writer.h"

#define COLOUR_RESET "\033[0m"

enum { STYLE_COUNT = STYLE_COMMENT + 1 };

/* For each style, the escape that starts it, or null to leave it plain. */
struct palette {
  const char *escapes[STYLE_COUNT];
};

/* Writes an instruction's TEXT in the colours that the options ask for. Returns the palette for
   what follows it on the line, which is null if that is to be plain. */
const struct palette *write_coloured(struct writer *out, const struct disassembler *machine,
                                     struct string text);

static ALWAYS_INLINE void begin_style(struct writer *out, const struct palette *palette,
                                      enum text_style style) {
  if (UNLIKELY(palette) && palette->escapes[style])
    write_text(out, palette->escapes[style]);
}

static ALWAYS_INLINE void end_style(struct writer *out, const struct palette *palette,
                                    enum text_style style) {
  if (UNLIKELY(palette) && palette->escapes[style])
    write_text(out, COLOUR_RESET);
}

static ALWAYS_INLINE void write_styled(struct writer *out, const struct palette *palette,
                                       enum text_style style, const char *text) {
  begin_style(out, palette, style);
  write_text(out, text);
  end_style(out, palette, style);
}

#endif

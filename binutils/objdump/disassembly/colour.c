/* The colours are GNU objdump's, in the terminal's eight or in its 256. */
#include "binutils/objdump/disassembly/colour.h"

#include "binutils/objdump/objdump.h"

#define BASIC(number) "\033[" #number "m"
#define EXTENDED(number) "\033[38;5;" #number "m"

#define PALETTE(mnemonic, register_name, number, symbol, comment, text)                            \
  {                                                                                                \
    {                                                                                              \
      [STYLE_MNEMONIC] = mnemonic, [STYLE_SUB_MNEMONIC] = mnemonic, [STYLE_DIRECTIVE] = mnemonic,  \
      [STYLE_REGISTER] = register_name, [STYLE_IMMEDIATE] = number, [STYLE_ADDRESS] = number,      \
      [STYLE_ADDRESS_OFFSET] = number, [STYLE_SYMBOL] = symbol, [STYLE_COMMENT] = comment,         \
      [STYLE_TEXT] = text                                                                          \
    }                                                                                              \
  }

#define GREY EXTENDED(250)

static const struct palette basic = PALETTE(BASIC(33), BASIC(34), BASIC(35), BASIC(32), NULL, NULL);
static const struct palette extended =
    PALETTE(EXTENDED(142), EXTENDED(27), EXTENDED(134), EXTENDED(40), GREY, NULL);
static const struct palette extended_comment = PALETTE(GREY, GREY, GREY, GREY, GREY, GREY);

static bool takes_padding(enum text_style style) {
  return style == STYLE_MNEMONIC || style == STYLE_DIRECTIVE;
}

const struct palette *write_coloured(struct writer *out, const struct disassembler *machine,
                                     struct string text) {
  const struct palette *palette = options.text_colour == COLOUR_EXTENDED ? &extended : &basic;
  uint8_t styles[INSTRUCTION_TEXT_ROOM];
  disassembler_find_styles(machine, text, styles);
  enum text_style style = STYLE_TEXT;
  for (size_t start = 0, end; start < text.length; start = end) {
    style = styles[start];
    end = start + 1;
    /* The sign of a hex number is a word of its own, and a mnemonic takes its padding along. */
    bool is_sign = text.data[start] == '-' ||
                   (text.data[start] == '$' && end < text.length && text.data[end] != '1');
    while (end < text.length && styles[end] == style && !is_sign)
      end++;
    while (end < text.length && takes_padding(style) && text.data[end] == ' ')
      end++;
    begin_style(out, palette, style);
    write_bytes(out, text.data + start, end - start);
    end_style(out, palette, style);
  }
  if (style != STYLE_COMMENT)
    return palette;
  return palette == &extended ? &extended_comment : NULL;
}

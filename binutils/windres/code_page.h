/* Converting between Windows's code pages and UTF-16LE. */
#ifndef BINLITE_BINUTILS_WINDRES_CODE_PAGE_H
#define BINLITE_BINUTILS_WINDRES_CODE_PAGE_H

#include "support/buffer.h"
#include "support/string.h"

enum { CODE_PAGE_WESTERN = 1252, CODE_PAGE_UTF8 = 65001 };

/* These fail for a code page that the C library lacks, and for text that does not fit it. */
bool append_from_code_page(struct buffer *units, struct string text, unsigned code_page);
bool append_in_code_page(struct buffer *bytes, struct span units, unsigned code_page);

/* Whether BYTE starts a character of two, whose second may look like a backslash. */
bool is_lead_byte(uint8_t byte, unsigned code_page);

#endif

/* Compressed sections: SHF_COMPRESSED with zlib or zstd, and the older ".zdebug" form. */
#ifndef BINLITE_BFDLITE_ELF_COMPRESSION_H
#define BINLITE_BFDLITE_ELF_COMPRESSION_H

#include "bfdlite/elf/file.h"
#include "support/arena.h"
#include "support/buffer.h"

enum elf_compression {
  ELF_COMPRESSION_NONE,
  ELF_COMPRESSION_ZLIB,
  ELF_COMPRESSION_ZSTD,
  ELF_COMPRESSION_ZDEBUG, /* zlib, marked by the section's name and not by a flag. */
};

struct elf_packed_section {
  enum elf_compression compression;
  uint64_t size, alignment; /* Of the contents once they are unpacked. */
  struct span stream;       /* The compressed stream, or the contents themselves. */
};

/* Says how any section is stored. A size that the stream could not reach is an error. */
bool elf_inspect_section(const struct elf_file *file, const struct elf_section *section,
                         struct elf_packed_section *packed, struct error *error);

/* The same for a section of any format that may be in the ".zdebug" form. */
bool inspect_zdebug_section(const char *name, struct span bytes, struct elf_packed_section *packed,
                            struct error *error);

/* Fills all `packed->size` bytes at DESTINATION. */
bool elf_unpack_section(const struct elf_packed_section *packed, uint8_t *destination,
                        struct error *error);

/* A section's true contents: a view of the file, or if it is compressed, a copy in ARENA. */
bool elf_section_contents(const struct elf_file *file, const struct elf_section *section,
                          struct arena *arena, struct span *contents, struct error *error);

/* Appends a compression header and the compressed CONTENTS to OUT. Returns false if that is no
   smaller than CONTENTS, and the section should stay as it is. */
bool elf_pack_section(struct elf_encoding encoding, enum elf_compression compression,
                      struct span contents, uint64_t alignment, struct buffer *out);

/* The same, but zlib takes less than half the time, for a result that is some 7% larger. */
bool elf_pack_section_quickly(struct elf_encoding encoding, enum elf_compression compression,
                              struct span contents, uint64_t alignment, struct buffer *out);

/* Parses the argument of --compress-debug-sections: none, zlib, zlib-gabi, zlib-gnu or zstd. */
bool elf_parse_compression(const char *name, enum elf_compression *compression);

#endif

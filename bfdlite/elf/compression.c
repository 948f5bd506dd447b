#include "bfdlite/elf/compression.h"

#include "support/compress/zlib.h"
#include "support/compress/zstd.h"
#include "support/string.h"

#include <inttypes.h>

/* A ".zdebug" section starts with this word, and then its size in 8 big-endian bytes. */
static const char zdebug_magic[] = {'Z', 'L', 'I', 'B'};
enum { ZDEBUG_HEADER_SIZE = sizeof zdebug_magic + 8 };

/* The most that each format can expand one byte to. */
enum { ZLIB_MAX_RATIO = 1032, ZSTD_MAX_RATIO = 32768 };

static bool read_header(const struct elf_file *file, struct elf_packed_section *packed,
                        struct error *error) {
  size_t header_size = elf_compression_header_size(file->encoding);
  if (packed->stream.size < header_size)
    return FAIL(error, "too short for its compression header");
  struct elf_compression_header header =
      elf_decode_compression_header(file->encoding, packed->stream.data);
  if (header.type != ELFCOMPRESS_ZLIB && header.type != ELFCOMPRESS_ZSTD)
    return FAIL(error, "unknown compression type %u", header.type);
  *packed = (struct elf_packed_section){
      header.type == ELFCOMPRESS_ZLIB ? ELF_COMPRESSION_ZLIB : ELF_COMPRESSION_ZSTD, header.size,
      header.alignment, span_from(packed->stream, header_size)};
  return true;
}

static bool check_size(const struct elf_packed_section *packed, struct error *error) {
  uint64_t ratio = packed->compression == ELF_COMPRESSION_ZSTD ? ZSTD_MAX_RATIO : ZLIB_MAX_RATIO;
  if (packed->size / ratio <= packed->stream.size)
    return true;
  return FAIL(error, "%zu compressed bytes cannot hold the stated %" PRIu64, packed->stream.size,
              packed->size);
}

static bool blame_section(const struct elf_file *file, const struct elf_section *section,
                          struct error *error) {
  const char *name = elf_section_name(file, section);
  error_add_context(error, "section '%s'", name ? name : "");
  return false;
}

bool inspect_zdebug_section(const char *name, struct span bytes, struct elf_packed_section *packed,
                            struct error *error) {
  *packed = (struct elf_packed_section){.size = bytes.size, .alignment = 1, .stream = bytes};
  if (!starts_with(name, ".zdebug") || bytes.size < ZDEBUG_HEADER_SIZE ||
      !span_starts_with(bytes, zdebug_magic, sizeof zdebug_magic))
    return true;
  packed->compression = ELF_COMPRESSION_ZDEBUG;
  packed->size = load_be64(bytes.data + sizeof zdebug_magic);
  packed->stream = span_from(bytes, ZDEBUG_HEADER_SIZE);
  return check_size(packed, error);
}

bool elf_inspect_section(const struct elf_file *file, const struct elf_section *section,
                         struct elf_packed_section *packed, struct error *error) {
  *packed = (struct elf_packed_section){.alignment = section->alignment};
  if (!elf_section_bytes(file, section, &packed->stream, error))
    return false;
  packed->size = packed->stream.size;
  if (section->flags & SHF_COMPRESSED && section->type != SHT_NOBITS)
    return (read_header(file, packed, error) && check_size(packed, error)) ||
           blame_section(file, section, error);
  const char *name = elf_section_name(file, section);
  bool is_sound = inspect_zdebug_section(name ? name : "", packed->stream, packed, error);
  packed->alignment = section->alignment;
  return is_sound || blame_section(file, section, error);
}

bool elf_unpack_section(const struct elf_packed_section *packed, uint8_t *destination,
                        struct error *error) {
  if (packed->compression == ELF_COMPRESSION_ZSTD)
    return zstd_decompress(packed->stream, destination, packed->size, error);
  if (packed->compression != ELF_COMPRESSION_NONE)
    return zlib_decompress(packed->stream, destination, packed->size, error);
  if (packed->size)
    memcpy(destination, packed->stream.data, packed->size);
  return true;
}

bool elf_section_contents(const struct elf_file *file, const struct elf_section *section,
                          struct arena *arena, struct span *contents, struct error *error) {
  *contents = (struct span){file->bytes.data, 0};
  struct elf_packed_section packed;
  if (!elf_inspect_section(file, section, &packed, error))
    return false;
  if (packed.compression == ELF_COMPRESSION_NONE) {
    *contents = packed.stream;
    return true;
  }
  uint8_t *unpacked = arena_allocate(arena, packed.size);
  if (!elf_unpack_section(&packed, unpacked, error))
    return blame_section(file, section, error);
  *contents = (struct span){unpacked, packed.size};
  return true;
}

static void append_header(struct elf_encoding encoding, enum elf_compression compression,
                          struct span contents, uint64_t alignment, struct buffer *out) {
  bool zstd = compression == ELF_COMPRESSION_ZSTD;
  if (compression == ELF_COMPRESSION_ZDEBUG) {
    buffer_append(out, zdebug_magic, sizeof zdebug_magic);
    buffer_append_uint(out, contents.size, 8, true);
  } else {
    struct elf_compression_header header = {zstd ? ELFCOMPRESS_ZSTD : ELFCOMPRESS_ZLIB,
                                            contents.size, alignment};
    elf_encode_compression_header(encoding, &header,
                                  buffer_extend(out, elf_compression_header_size(encoding)));
  }
}

static bool pack_section(struct elf_encoding encoding, enum elf_compression compression,
                         struct span contents, uint64_t alignment,
                         void (*zlib_compressor)(struct span, struct buffer *),
                         struct buffer *out) {
  size_t start = out->size;
  append_header(encoding, compression, contents, alignment, out);
  (compression == ELF_COMPRESSION_ZSTD ? zstd_compress : zlib_compressor)(contents, out);
  return out->size - start < contents.size;
}

bool elf_pack_section(struct elf_encoding encoding, enum elf_compression compression,
                      struct span contents, uint64_t alignment, struct buffer *out) {
  return pack_section(encoding, compression, contents, alignment, zlib_compress, out);
}

bool elf_pack_section_quickly(struct elf_encoding encoding, enum elf_compression compression,
                              struct span contents, uint64_t alignment, struct buffer *out) {
  return pack_section(encoding, compression, contents, alignment, zlib_compress_quickly, out);
}

bool elf_parse_compression(const char *name, enum elf_compression *compression) {
  static const struct {
    const char *name;
    enum elf_compression compression;
  } choices[] = {
      {"none", ELF_COMPRESSION_NONE},      {"zlib", ELF_COMPRESSION_ZLIB},
      {"zlib-gabi", ELF_COMPRESSION_ZLIB}, {"zlib-gnu", ELF_COMPRESSION_ZDEBUG},
      {"zstd", ELF_COMPRESSION_ZSTD},
  };
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    if (same_text(choices[i].name, name)) {
      *compression = choices[i].compression;
      return true;
    }
  }
  return false;
}

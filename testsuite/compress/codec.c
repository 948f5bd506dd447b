/* Runs one codec from standard input to standard output, to compare it with other programs:
   `codec zlib|quick-zlib|zstd` compresses, with a size after that it decompresses, and `codec
   crc32` sums. */
#include "support/compress/crc32.h"
#include "support/compress/zlib.h"
#include "support/compress/zstd.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/program.h"

static void convert(const char *format, const char *size_text, struct span input) {
  struct buffer result = {0};
  struct error error;
  uint64_t size = 0;
  bool zlib = ends_with(format, "zlib");
  if (!size_text && starts_with(format, "quick"))
    zlib_compress_quickly(input, &result);
  else if (!size_text)
    (zlib ? zlib_compress : zstd_compress)(input, &result);
  else if (!parse_number(size_text, 10, &size))
    fatal("%s is not a size", size_text);
  else if (!(zlib ? zlib_decompress : zstd_decompress)(input, buffer_extend(&result, size), size,
                                                       &error))
    fatal("%s", error.message);
  write_bytes(standard_output(), result.data, result.size);
  buffer_release(&result);
}

int main(int argc, char **argv) {
  struct input_file input;
  struct error error;
  program_start("codec", argv);
  if (argc < 2)
    fatal("no codec is named");
  if (!input_open(&input, NULL, &error))
    fatal("%s", error.message);
  if (same_text(argv[1], "crc32"))
    write_hex_zeros(standard_output(), crc32_of(input.bytes), 8);
  else
    convert(argv[1], argv[2], input.bytes);
  input_close(&input);
  return program_finish();
}

/* Takes the input as a stream after two bytes of its size, and as data that must survive a round
   trip through each codec. */
#include "support/compress/zlib.h"
#include "support/compress/zstd.h"
#include "support/memory.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct {
    void (*compress)(struct span, struct buffer *);
    bool (*decompress)(struct span, uint8_t *, size_t, struct error *);
  } codecs[] = {{zlib_compress, zlib_decompress}, {zstd_compress, zstd_decompress}};
  if (size < 2)
    return 0;
  struct span input = {data, size};
  size_t claimed = data[0] | (size_t)data[1] << 8;
  uint8_t *decoded = allocate(claimed, 1);
  uint8_t *restored = allocate(size, 1);
  for (size_t i = 0; i < COUNT_OF(codecs); i++) {
    struct error error;
    struct buffer stream = {0};
    codecs[i].decompress(span_from(input, 2), decoded, claimed, &error);
    codecs[i].compress(input, &stream);
    if (!codecs[i].decompress(buffer_span(&stream), restored, size, &error) ||
        memcmp(restored, data, size) != 0)
      abort();
    buffer_release(&stream);
  }
  free(decoded);
  free(restored);
  return 0;
}

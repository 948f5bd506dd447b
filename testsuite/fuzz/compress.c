/* Takes the input as a stream, and as data that must survive a round trip through each codec.
   The stream's last two bytes double as the size that is asked of it. */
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
  size_t claimed = data[size - 1] | (size_t)data[size - 2] << 8;
  uint8_t *decoded = allocate(claimed, 1);
  uint8_t *restored = allocate(size, 1);
  for (size_t i = 0; i < COUNT_OF(codecs); i++) {
    struct error error;
    struct buffer stream = {0};
    codecs[i].decompress(input, decoded, claimed, &error);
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

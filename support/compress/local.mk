libsupport_a_SOURCES += \
  support/compress/bit_stream.h \
  support/compress/checksums.c \
  support/compress/checksums.h \
  support/compress/crc32.c \
  support/compress/crc32.h \
  support/compress/deflate_format.c \
  support/compress/deflate_format.h \
  support/compress/fse.c \
  support/compress/fse.h \
  support/compress/huffman.c \
  support/compress/huffman.h \
  support/compress/match_search.h \
  support/compress/matcher.c \
  support/compress/matcher.h \
  support/compress/quick_search.c \
  support/compress/thorough_search.c \
  support/compress/window.h \
  support/compress/zlib.h \
  support/compress/zlib_decode.c \
  support/compress/zlib_encode.c \
  support/compress/zstd.h \
  support/compress/zstd_decode.c \
  support/compress/zstd_encode.c \
  support/compress/zstd_format.c \
  support/compress/zstd_format.h \
  support/compress/zstd_literals.c \
  support/compress/zstd_literals.h

check_PROGRAMS += testsuite/compress/codec

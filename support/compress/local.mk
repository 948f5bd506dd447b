libsupport_a_SOURCES += support/compress/crc32.h support/compress/zlib.h support/compress/zstd.h

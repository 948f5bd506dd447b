libsupport_a_SOURCES += \
  support/digest/blocks.h \
  support/digest/digest.h \
  support/digest/fingerprint.c \
  support/digest/md5.c \
  support/digest/sha1.c

libbfdlite_a_SOURCES += \
  bfdlite/target/i386.c \
  bfdlite/target/machines.h \
  bfdlite/target/plt.h \
  bfdlite/target/target.c \
  bfdlite/target/target.h \
  bfdlite/target/x86_64.c \
  bfdlite/target/x86_plt.c

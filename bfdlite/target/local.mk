libbfdlite_a_SOURCES += \
  bfdlite/target/aarch64.c \
  bfdlite/target/aarch64.h \
  bfdlite/target/aarch64_code.c \
  bfdlite/target/aarch64_ilp32.c \
  bfdlite/target/arm.c \
  bfdlite/target/arm.h \
  bfdlite/target/arm_attributes.c \
  bfdlite/target/arm_fields.c \
  bfdlite/target/arm_plt.c \
  bfdlite/target/attributes.c \
  bfdlite/target/attributes.h \
  bfdlite/target/foreign.c \
  bfdlite/target/foreign.h \
  bfdlite/target/i386.c \
  bfdlite/target/machines.h \
  bfdlite/target/plt.h \
  bfdlite/target/riscv.c \
  bfdlite/target/riscv.h \
  bfdlite/target/riscv_code.c \
  bfdlite/target/target.c \
  bfdlite/target/target.h \
  bfdlite/target/windows.c \
  bfdlite/target/windows.h \
  bfdlite/target/x86_64.c \
  bfdlite/target/x86_plt.c

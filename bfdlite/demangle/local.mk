libbfdlite_a_SOURCES += \
  bfdlite/demangle/attempt.c \
  bfdlite/demangle/attempt.h \
  bfdlite/demangle/demangle.c \
  bfdlite/demangle/demangle.h \
  bfdlite/demangle/itanium/itanium.c \
  bfdlite/demangle/itanium/operators.c \
  bfdlite/demangle/itanium/operators.h \
  bfdlite/demangle/itanium/parse_builtin.c \
  bfdlite/demangle/itanium/parse_encoding.c \
  bfdlite/demangle/itanium/parse_expression.c \
  bfdlite/demangle/itanium/parse_name.c \
  bfdlite/demangle/itanium/parse_type.c \
  bfdlite/demangle/itanium/parse_unqualified.c \
  bfdlite/demangle/itanium/parser.h \
  bfdlite/demangle/itanium/print.c \
  bfdlite/demangle/itanium/print_declarator.c \
  bfdlite/demangle/itanium/print_template.c \
  bfdlite/demangle/itanium/printer.h \
  bfdlite/demangle/itanium/tree.h \
  bfdlite/demangle/rust/legacy.c \
  bfdlite/demangle/rust/punycode.c \
  bfdlite/demangle/rust/punycode.h \
  bfdlite/demangle/rust/v0.h \
  bfdlite/demangle/rust/v0_path.c \
  bfdlite/demangle/rust/v0_type.c \
  bfdlite/demangle/schemes.h

libbfdlite_a_SOURCES += bfdlite/demangle/demangle.h

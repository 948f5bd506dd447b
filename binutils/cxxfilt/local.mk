# For every program that takes -C.
DEMANGLING_FILES = binutils/demangling/options.c binutils/demangling/options.h

tool_PROGRAMS += bin/c++filt
bin_c__filt_SOURCES = binutils/cxxfilt/main.c $(DEMANGLING_FILES)

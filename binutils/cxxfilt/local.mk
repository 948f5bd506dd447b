tool_PROGRAMS += bin/c++filt
bin_c__filt_SOURCES = binutils/cxxfilt/main.c $(DEMANGLING_FILES)

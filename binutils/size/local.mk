tool_PROGRAMS += bin/size
bin_size_SOURCES = binutils/size/size.c $(INSPECT_FILES)

# For every program that takes -C.
DEMANGLING_SOURCES = binutils/demangling/options.c binutils/demangling/options.h

# For every program that takes -C.
DEMANGLING_FILES = binutils/demangling/options.c binutils/demangling/options.h

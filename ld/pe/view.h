/* Describing a Windows file in ELF's terms. The view has section headers and a symbol table, and
   its sections' contents stay where they are in the file. */
#ifndef BINLITE_LD_PE_VIEW_H
#define BINLITE_LD_PE_VIEW_H

#include "ld/pe/pe.h"

struct view_symbol {
  struct elf_symbol stored;
  uint32_t section; /* Or zero, and then `stored` says what it is. */
};

struct view_symbol_list VECTOR(struct view_symbol);

/* What an object's symbols say of one of its sections. */
struct section_facts {
  struct coff_section_definition definition;
  uint32_t leader; /* One more than the index among the globals of the one that it is for. */
  bool is_comdat, has_named_local;
};

struct view {
  struct link *link;
  struct input *input;
  struct VECTOR(struct elf_section) sections;
  struct view_symbol_list locals, globals;
  struct span file_names;    /* The view's names are the file's string table, */
  struct buffer added_names; /* and then these. */
};

/* Gives INPUT its `coff`, and starts a view with the null section and the null symbol. */
struct view start_view(struct link *link, struct input *input, struct span file_names);

/* The offset of PREFIX and NAME among the view's names. */
uint32_t add_view_name(struct view *view, const char *prefix, struct string name);

/* It is good until the next name is added. */
static inline const char *view_name(const struct view *view, uint32_t offset) {
  size_t stored = view->file_names.size;
  return (const char *)(offset < stored ? view->file_names.data + offset
                                        : view->added_names.data + (offset - stored));
}

/* For a stand-in: defines the symbols by which EXPORT of LIBRARY is imported. */
void add_import(struct view *view, const char *library, struct def_export export);

/* Makes the input's groups. FACTS has an entry for each section of the view. */
void make_comdat_groups(const struct view *view, const struct section_facts *facts);

/* Sets the input's `elf` and `table`, and releases the view. */
void finish_view(struct view *view);

#endif

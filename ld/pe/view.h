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

/* A table of names: a part of the file itself, and then those that are not in it with a NUL. */
struct view_names {
  struct span stored;
  struct buffer added;
};

struct view {
  struct link *link;
  struct input *input;
  struct VECTOR(struct elf_section) sections;
  struct view_symbol_list locals, globals;
  struct view_names section_names, symbol_names;
};

/* Gives INPUT its `coff`, and starts a view with the null section and the null symbol. */
struct view start_view(struct link *link, struct input *input);

/* The offset of PREFIX and NAME in NAMES, which is one of the view's tables. */
uint32_t add_view_name(const struct view *view, struct view_names *names, const char *prefix,
                       struct string name);

/* It is good until the next name is added. */
static inline const char *name_at(const struct view_names *names, uint32_t offset) {
  size_t stored = names->stored.size;
  return (const char *)(offset < stored ? names->stored.data + offset
                                        : names->added.data + (offset - stored));
}

static inline const char *view_section_name(const struct view *view, uint32_t section) {
  return section ? name_at(&view->section_names, view->sections.items[section].name_offset) : "";
}

/* For a stand-in: defines the symbols by which EXPORT of LIBRARY is imported. */
void add_import(struct view *view, const char *library, struct def_export export);

/* Makes the input's groups. FACTS has an entry for each section of the view. */
void make_comdat_groups(const struct view *view, const struct section_facts *facts);

/* Sets the input's `elf` and `table`, and releases the view. */
void finish_view(struct view *view);

#endif

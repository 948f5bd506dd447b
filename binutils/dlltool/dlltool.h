/* The parts of dlltool. */
#ifndef BINLITE_BINUTILS_DLLTOOL_DLLTOOL_H
#define BINLITE_BINUTILS_DLLTOOL_DLLTOOL_H

#include "bfdlite/coff/def.h"
#include "bfdlite/image/pieces.h"
#include "support/name_map.h"

struct export_search {
  struct def_file *def;
  bool exports_all;
  struct name_map excluded;
  struct arena *arena;
};

/* Adds the exports of an object, or of each object in an archive, to the search's `def`. */
bool find_exports(struct export_search *search, const char *path, struct span bytes,
                  struct error *error);

typedef bool member_visitor(void *context, struct span bytes, struct error *error);

/* Calls VISIT for each member of an archive, until one fails. */
bool visit_members(const char *path, struct span bytes, member_visitor *visit, void *context,
                   struct error *error);

/* Appends the name of each DLL that an import library is for to NAMES, once. */
bool identify_libraries(const char *path, struct span bytes, struct string_list *names,
                        struct arena *arena, struct error *error);

/* DEF has a name, and has been through def_number_exports. */
bool write_export_object(const struct def_file *def, struct arena *arena, struct piece_list *pieces,
                         struct error *error);

#endif

/* Reading objects and archives of them, and finding the exports that they hold. */
#include "binutils/dlltool/dlltool.h"

#include "bfdlite/archive/archive.h"
#include "bfdlite/image/coff/load.h"

bool visit_members(const char *path, struct span bytes, member_visitor *visit, void *context,
                   struct error *error) {
  struct archive archive;
  struct archive_member_list members = {0};
  bool is_sound =
      archive_open(&archive, path, bytes, error) &&
      archive_list_members(&archive, &members, error) &&
      (!archive.is_thin ||
       FAIL(error, "a thin archive holds no objects: name the files that it refers to"));
  for (size_t i = 0; is_sound && i < members.count; i++) {
    is_sound = visit(context, members.items[i].bytes, error);
    if (!is_sound)
      error_add_context(error, "%.*s", STRING_ARGUMENTS(members.items[i].name));
  }
  VECTOR_RELEASE(&members);
  return is_sound;
}

static bool read_directives(struct export_search *search, const struct image_section *section,
                            struct error *error) {
  struct string text = {(const char *)section->data, section->data ? section->size : 0};
  for (struct string name, argument; def_next_directive(&text, &name, &argument);)
    if (string_is_any_case(name, "export") &&
        !def_parse_export_directive(search->def, argument, search->arena, error))
      return false;
  return true;
}

/* What compilers and import libraries define for their own use is no part of an interface. */
static bool is_internal(const char *name) {
  return name[0] == '.' || starts_with(name, "__imp_") || starts_with(name, "_head_") ||
         ends_with(name, "_iname");
}

static const struct image_symbol *definition_of(const struct image *image,
                                                const struct image_symbol *symbol) {
  uint32_t fallback = symbol->section ? 0 : image_weak_default(image, symbol);
  return fallback ? &image->symbols.items[fallback] : symbol;
}

static void export_symbols(struct export_search *search, const struct image *image) {
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    const struct image_symbol *definition = definition_of(image, symbol);
    if (symbol->binding == STB_LOCAL || is_internal(symbol->name) ||
        (!definition->section && definition->special_section != SHN_COMMON) ||
        name_map_find(&search->excluded, string_of(symbol->name)))
      continue;
    bool is_code = image->sections.items[definition->section].flags & SHF_EXECINSTR;
    struct def_export export = {arena_copy_string(search->arena, string_of(symbol->name)),
                                .is_data = !is_code};
    VECTOR_PUSH(&search->def->exports, export);
  }
}

static bool search_object(void *context, struct span bytes, struct error *error) {
  struct export_search *search = context;
  struct coff_file file;
  if (!coff_open(&file, bytes, error))
    return false;
  if (file.is_image)
    return FAIL(error, "it is a linked image, and only objects say what to export");
  if (file.target != &pe_x86_64_target)
    return FAIL(error, "%s is not supported: dlltool is for x86-64", file.target->format_name);
  struct image image;
  bool is_sound = image_load_coff(&image, &file, error);
  for (size_t i = 1; is_sound && i < image.sections.count; i++)
    if (same_text(image.sections.items[i].name, ".drectve"))
      is_sound = read_directives(search, &image.sections.items[i], error);
  if (is_sound && search->exports_all)
    export_symbols(search, &image);
  image_release(&image);
  return is_sound;
}

/* An archive may also hold imports and files that are no objects. */
static bool search_member(void *context, struct span bytes, struct error *error) {
  return !coff_is_recognised(bytes) || search_object(context, bytes, error);
}

bool find_exports(struct export_search *search, const char *path, struct span bytes,
                  struct error *error) {
  return archive_has_magic(bytes) ? visit_members(path, bytes, search_member, search, error)
                                  : search_object(search, bytes, error);
}

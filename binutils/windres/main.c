/* windres: reads resources from a script, a .res file or a COFF file, and writes any of the three.
 */
#include "bfdlite/image/write.h"
#include "binutils/windres/options.h"
#include "binutils/windres/print.h"
#include "binutils/windres/script.h"
#include "binutils/windres/source.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/input_search.h"
#include "support/output_file.h"
#include "support/program.h"

#include <strings.h>

static enum file_format format_by_extension(const char *path) {
  static const struct option_keyword extensions[] = {{".rc", FILE_SCRIPT}, {".res", FILE_RES},
                                                     {".o", FILE_COFF},    {".obj", FILE_COFF},
                                                     {".exe", FILE_COFF},  {".dll", FILE_COFF}};
  const char *extension = path ? strrchr(path, '.') : NULL;
  for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
    if (strcasecmp(extension, extensions[i].word) == 0)
      return (enum file_format)extensions[i].value;
  return FILE_UNKNOWN;
}

/* Contents come before the extension, since makefiles often give an object the name .res. */
static enum file_format input_format(struct span bytes) {
  enum file_format named = format_by_extension(options.input);
  if (options.input_format)
    return (enum file_format)options.input_format;
  if (is_res_file(bytes))
    return FILE_RES;
  if (named != FILE_SCRIPT && coff_is_recognised(bytes))
    return FILE_COFF;
  return named ? named : FILE_SCRIPT;
}

static enum file_format output_format(void) {
  enum file_format named = format_by_extension(options.output);
  if (options.output_format)
    return (enum file_format)options.output_format;
  return named ? named : options.output ? FILE_COFF : FILE_SCRIPT;
}

static bool read_resources(struct resource_list *list, struct arena *arena, const char *name,
                           struct error *error) {
  struct input_file file;
  struct coff_file coff;
  if (!input_open(&file, options.input, error))
    return false;
  enum file_format format = input_format(file.bytes);
  if (format == FILE_RES)
    return resources_read_res(list, file.bytes, name, error);
  if (format == FILE_COFF && !coff_is_recognised(file.bytes))
    return FAIL(error, "file format not recognized");
  if (format == FILE_COFF)
    return coff_open(&coff, file.bytes, error) && resources_read_coff(list, &coff, name, error);
  compile_script(list, arena, name, preprocessed_script(arena, name, file.bytes));
  return true;
}

/* Of two resources with one type, name and language, the later one stays. */
static void drop_duplicates(struct resource_list *list, struct arena *arena) {
  size_t count = 0;
  for (size_t i = 0; i < list->count; i++) {
    const struct resource *resource = &list->items[i];
    if (i + 1 < list->count && resource_compare(resource, resource + 1) == 0)
      report_warning("%s: duplicate value replaces the earlier one: %s", resource[1].origin,
                     resource_description(resource, arena));
    else
      list->items[count++] = *resource;
  }
  list->count = count;
}

static void start_object(struct image *image) {
  enum coff_kind kind = COFF_OBJECT;
  const struct target *target = options.target ? coff_target_for_format(options.target, &kind)
                                               : target_for_program(program_qualified_name());
  if (!options.target && target->format != FORMAT_COFF)
    target = &pe_x86_64_target;
  if (!target || !coff_target_has_objects(target))
    fatal("cannot write resources for the target `%s'", options.target);
  image_init_object(image, target);
  image->coff.kind = kind == COFF_IMAGE ? COFF_OBJECT : kind;
  image->coff.flags =
      COFF_FILE_LINE_NUMBERS_STRIPPED | (target->encoding.is_64 ? 0 : COFF_FILE_32_BIT);
}

/* The section is TREE, and then each resource's data and padding. */
static struct image_section describe_section(const struct resource_list *list, struct arena *arena,
                                             struct span tree) {
  size_t count = 1 + 2 * list->count;
  struct span *pieces = ARENA_ARRAY(arena, struct span, count);
  uint64_t size = tree.size;
  pieces[0] = tree;
  for (size_t i = 0; i < list->count; i++) {
    struct span data = pieces[1 + 2 * i] = list->items[i].data;
    pieces[2 + 2 * i].size = align_up(data.size, RESOURCE_DATA_ALIGNMENT) - data.size;
    size += align_up(data.size, RESOURCE_DATA_ALIGNMENT);
  }
  return (struct image_section){.name = ".rsrc",
                                .type = SHT_PROGBITS,
                                .flags = SHF_ALLOC | SHF_WRITE,
                                .alignment = 4,
                                .size = size,
                                .pieces = pieces,
                                .piece_count = count};
}

static bool save_object(const struct resource_list *list, struct arena *arena,
                        struct error *error) {
  struct image image;
  struct buffer tree = {0};
  struct resource_fields fields = {0};
  start_object(&image);
  if (!resources_write_directory(list, &tree, &fields, error))
    return false;
  struct elf_relocation *relocations = ARENA_ARRAY(arena, struct elf_relocation, fields.count);
  struct image_section entry = describe_section(list, arena, buffer_span(&tree));
  entry.relocations = relocations;
  entry.relocation_count = fields.count;
  uint32_t section = image_add_section(&image, &entry);
  uint32_t symbol = image_section_symbol(&image, section);
  /* As in GNU's objects, the symbol has no auxiliary record. */
  image.symbols.items[symbol].coff_auxiliary =
      image_add_auxiliary(&image, &(struct image_auxiliary){0});
  for (size_t i = 0; i < fields.count; i++)
    relocations[i] = (struct elf_relocation){fields.items[i],
                                             image.coff.target->coff.image_address_type, symbol, 0};
  return image_save(&image, options.output, OUTPUT_DATA, error);
}

static bool save_res(const struct resource_list *list, struct arena *arena, struct error *error) {
  size_t count;
  const struct span *pieces = resources_res_pieces(list, arena, &count);
  return output_save(options.output, OUTPUT_DATA, pieces, count, error);
}

static bool save_script(const struct resource_list *list, struct error *error) {
  struct output_file file;
  if (!output_open(&file, options.output, OUTPUT_DATA, error))
    return false;
  struct writer out = output_writer(&file);
  print_script(&out, list);
  writer_flush(&out);
  return output_commit(&file, error);
}

static void refuse_to_overwrite_input(void) {
  struct stat output;
  if (options.output && stat_if_present(options.output, &output) && S_ISREG(output.st_mode) &&
      input_was_opened(&output))
    fatal("%s: the output would replace an input", options.output);
}

int main(int argc, char **argv) {
  program_start("windres", argv);
  read_options(argc, argv);
  const char *name = options.input ? options.input : "<stdin>";
  struct arena arena = {0};
  struct resource_list list = {0};
  struct error error;
  if (!read_resources(&list, &arena, name, &error))
    fatal("%s: %s", name, error.message);
  if (list.count == 0)
    fatal("%s: no resources", name);
  resources_sort(&list);
  drop_duplicates(&list, &arena);
  refuse_to_overwrite_input();
  enum file_format format = output_format();
  if (!(format == FILE_COFF  ? save_object(&list, &arena, &error)
        : format == FILE_RES ? save_res(&list, &arena, &error)
                             : save_script(&list, &error)))
    fatal("%s: %s", options.output ? options.output : "standard output", error.message);
  return program_finish();
}

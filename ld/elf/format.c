/* ELF's table of hooks. */
#include "ld/elf/output.h"
#include "ld/elf/synthetic.h"
#include "ld/relocate/relocate.h"
#include "ld/symbols/symbols.h"

static const struct target *machine_of(struct span bytes) {
  struct elf_file elf;
  return elf_read_header(&elf, bytes, NULL) ? target_for_machine(elf.header.machine, elf.encoding)
                                            : NULL;
}

static const struct library_name *library_names(struct link *link) {
  static const struct library_name names[] = {{"lib", ".so", true}, {"lib", ".a", false}, {0}};
  (void)link;
  return names;
}

const struct link_format elf_format = {
    .default_output = "a.out",
    .installed_library_suffix = ".so",
    .has_symbol_versions = true,
    .binds_names_at_run_time = true,
    .serves_debuggers = true,
    .machine_of = machine_of,
    .library_names = library_names,
    .default_script_text = elf_script_text,
    .list_default_folders = list_elf_folders,
    .create_synthetic_sections = create_synthetic_sections,
    .define_linker_symbols = define_linker_symbols,
    .choose_exports = choose_exports,
    .scan_relocations = scan_relocations,
    .size_synthetic_sections = size_synthetic_sections,
    .plan_file = plan_file,
    .write_import_library = write_import_library,
    .headers_size = headers_size,
    .make_segments = make_segments,
    .pack_relocations = pack_relative_relocations,
};

/* ELF's table of hooks. */
#include "ld/elf/output.h"
#include "ld/elf/synthetic.h"
#include "ld/relocate/relocate.h"
#include "ld/symbols/symbols.h"

const struct link_format elf_format = {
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

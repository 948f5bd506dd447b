/* The built-in script, put together from the parts that this link's settings call for. */
#include "ld/elf/output.h"
#include "support/program.h"

#include <inttypes.h>

static const char dynamic_tables[] = "  .interp : { *(.interp) }\n"
                                     "  .hash : { *(.hash) }\n"
                                     "  .gnu.hash : { *(.gnu.hash) }\n"
                                     "  .dynsym : { *(.dynsym) }\n"
                                     "  .dynstr : { *(.dynstr) }\n"
                                     "  .gnu.version : { *(.gnu.version) }\n"
                                     "  .gnu.version_d : { *(.gnu.version_d) }\n"
                                     "  .gnu.version_r : { *(.gnu.version_r) }\n";

static const char code[] = "  .init : { KEEP (*(SORT_NONE(.init))) }\n"
                           "  .plt : { *(.plt) *(.iplt) }\n"
                           "  .plt.sec : { *(.plt.sec) }\n"
                           "  .text :\n"
                           "  {\n"
                           "    *(.text.unlikely .text.*_unlikely .text.unlikely.*)\n"
                           "    *(.text.exit .text.exit.*)\n"
                           "    *(.text.startup .text.startup.*)\n"
                           "    *(.text.hot .text.hot.*)\n"
                           "    *(SORT(.text.sorted.*))\n"
                           "    *(.text .stub .text.* .gnu.linkonce.t.*)\n"
                           "  }\n"
                           "  .fini : { KEEP (*(SORT_NONE(.fini))) }\n"
                           "  PROVIDE (__etext = .);\n"
                           "  PROVIDE (_etext = .);\n"
                           "  PROVIDE (etext = .);\n";

static const char constants[] = "  .rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }\n"
                                "  .rodata1 : { *(.rodata1) }\n";

static const char unwind_tables[] =
    "  .eh_frame_hdr : { *(.eh_frame_hdr) }\n"
    "  .eh_frame : ONLY_IF_RO { KEEP (*(.eh_frame)) *(.eh_frame.*) }\n"
    "  .sframe : { *(.sframe) }\n"
    "  .gcc_except_table : ONLY_IF_RO { *(.gcc_except_table .gcc_except_table.*) }\n";

static const char *const notes[] = {"gnu.property", "ABI-tag", "package", "dlopen"};

/* The start files mark the ends of .ctors and .dtors, so theirs stay out of the arrays. */
static const char relocated_data[] =
    "  .eh_frame : ONLY_IF_RW { KEEP (*(.eh_frame)) *(.eh_frame.*) }\n"
    "  .gcc_except_table : ONLY_IF_RW { *(.gcc_except_table .gcc_except_table.*) }\n"
    "  .tdata : { PROVIDE_HIDDEN (__tdata_start = .); *(.tdata .tdata.* .gnu.linkonce.td.*) }\n"
    "  .tbss : { *(.tbss .tbss.* .gnu.linkonce.tb.*) *(.tcommon) }\n"
    "  .preinit_array :\n"
    "  {\n"
    "    PROVIDE_HIDDEN (__preinit_array_start = .);\n"
    "    KEEP (*(.preinit_array))\n"
    "    PROVIDE_HIDDEN (__preinit_array_end = .);\n"
    "  }\n"
    "  .init_array :\n"
    "  {\n"
    "    PROVIDE_HIDDEN (__init_array_start = .);\n"
    "    KEEP (*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))\n"
    "    KEEP (*(.init_array EXCLUDE_FILE (*crtbegin*.o *crtend*.o) .ctors))\n"
    "    PROVIDE_HIDDEN (__init_array_end = .);\n"
    "  }\n"
    "  .fini_array :\n"
    "  {\n"
    "    PROVIDE_HIDDEN (__fini_array_start = .);\n"
    "    KEEP (*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))\n"
    "    KEEP (*(.fini_array EXCLUDE_FILE (*crtbegin*.o *crtend*.o) .dtors))\n"
    "    PROVIDE_HIDDEN (__fini_array_end = .);\n"
    "  }\n"
    "  .ctors : { KEEP (*crtbegin*.o(.ctors)) KEEP (*(.ctors)) }\n"
    "  .dtors : { KEEP (*crtbegin*.o(.dtors)) KEEP (*(.dtors)) }\n"
    "  .jcr : { KEEP (*(.jcr)) }\n"
    "  .data.rel.ro :\n"
    "  {\n"
    "    *(.data.rel.ro.local* .gnu.linkonce.d.rel.ro.local.*)\n"
    "    *(.data.rel.ro .data.rel.ro.* .gnu.linkonce.d.rel.ro.*)\n"
    "  }\n"
    "  .dynamic : { *(.dynamic) }\n";

static const char discards[] =
    "  /DISCARD/ : { *(.note.GNU-stack) *(.gnu_debuglink) *(.gnu.lto_*) }\n";

static const char *const debug_sections[] = {
    "aranges",  "pubnames", "info",    "abbrev",   "line",     "frame",
    "str",      "loc",      "macinfo", "pubtypes", "ranges",   "addr",
    "line_str", "loclists", "macro",   "names",    "rnglists", "str_offsets"};

static void write_addition(struct writer *out, const char *lines) {
  write_text(out, lines ? lines : "");
}

static bool is_bare_program(const struct link *link) {
  return !is_position_independent(link) && is_for_bare_metal(link);
}

static void write_relocation_tables(const struct link *link, struct writer *out) {
  const char *kind = link->machine->uses_addends ? "rela" : "rel";
  write_format(out, "  .%s.dyn : { *(.%s.dyn) }\n  .%s.plt :\n  {\n    *(.%s.plt)\n", kind, kind,
               kind, kind);
  /* A static program with fixed addresses applies these itself. */
  if (!is_position_independent(link))
    write_format(out,
                 "    PROVIDE_HIDDEN (__%s_iplt_start = .);\n    *(.%s.iplt)\n"
                 "    PROVIDE_HIDDEN (__%s_iplt_end = .);\n",
                 kind, kind, kind);
  write_text(out, "  }\n  .relr.dyn : { *(.relr.dyn) }\n");
}

static void write_loader_tables(const struct link *link, struct writer *out) {
  write_text(out, dynamic_tables);
  write_relocation_tables(link, out);
}

/* The build ID comes first, since a core file holds only the first page of each mapped file. */
static void write_read_only_part(const struct link *link, struct writer *out) {
  uint64_t bare_base = is_bare_program(link) ? link->target->script.bare_metal_address : 0;
  uint64_t base = is_position_independent(link) ? 0
                  : bare_base                   ? bare_base
                                                : link->target->base_address;
  bool joins_constants = separates_code(link) && link->settings->joins_constants;
  write_format(out, "  %s = SEGMENT_START(\"text-segment\", %#" PRIx64 "));\n",
               "PROVIDE (__executable_start", base);
  write_format(out, "  . = SEGMENT_START(\"text-segment\", %#" PRIx64 ")%s;\n", base,
               bare_base ? "" : " + SIZEOF_HEADERS");
  write_text(out, "  .note.gnu.build-id : { *(.note.gnu.build-id) }\n");
  if (!joins_constants)
    write_loader_tables(link, out);
  if (separates_code(link) && !joins_constants)
    write_text(out, "  . = ALIGN(CONSTANT (MAXPAGESIZE));\n");
  write_text(out, code);
  if (separates_code(link))
    write_text(out, "  . = SEGMENT_START(\"rodata-segment\", ALIGN(CONSTANT (MAXPAGESIZE)));\n");
  if (joins_constants)
    write_loader_tables(link, out);
  write_text(out, constants);
  write_addition(out, link->target->script.after_constants);
  write_text(out, unwind_tables);
  for (size_t i = 0; i < COUNT_OF(notes); i++)
    write_format(out, "  .note.%s : { *(.note.%s) }\n", notes[i], notes[i]);
}

static bool has_data_segment(const struct link *link) {
  return link->settings->paging != PAGING_NONE_WRITABLE;
}

/* With lazy binding, the loader goes on writing to .got.plt, all but its header. */
static void write_offset_tables(const struct link *link, struct writer *out) {
  bool is_merged = link->settings->binds_now && link->settings->relro;
  if (!is_merged && link->target->has_one_got) {
    write_text(out, has_data_segment(link) ? "  . = DATA_SEGMENT_RELRO_END (0, .);\n" : "");
    write_text(out, "  .got : { *(.got.plt) *(.got) }\n");
    return;
  }
  unsigned header = is_merged ? 0 : link->target->plt_got_header_words * link->word_size;
  write_format(out, "  .got : { %s*(.got) }\n", is_merged ? "*(.got.plt) " : "");
  if (has_data_segment(link))
    write_format(out, "  . = DATA_SEGMENT_RELRO_END (SIZEOF (%s) >= %u ? %u : 0, .);\n",
                 is_merged ? ".got" : ".got.plt", header, header);
  if (!is_merged)
    write_text(out, "  .got.plt : { *(.got.plt) }\n");
}

/* A library defines these symbols only if it uses them. */
static void write_marker(const struct link *link, struct writer *out, const char *name) {
  write_format(out, is_shared(link) ? "  PROVIDE (%s = .);\n" : "  %s = .;\n", name);
}

static void write_writable_part(const struct link *link, struct writer *out) {
  const struct script_additions *additions = &link->target->script;
  if (has_data_segment(link))
    write_text(out,
               "  . = DATA_SEGMENT_ALIGN (CONSTANT (MAXPAGESIZE), CONSTANT (COMMONPAGESIZE));\n");
  write_text(out, relocated_data);
  write_offset_tables(link, out);
  write_text(out, "  .data : { ");
  write_addition(out, additions->in_data);
  write_text(out, "*(.data .data.* .gnu.linkonce.d.*) }\n  .data1 : { *(.data1) }\n");
  write_addition(out, additions->after_data);
  write_marker(link, out, "_edata");
  write_text(out, "  PROVIDE (edata = .);\n");
  if (is_bare_program(link))
    write_addition(out, additions->bare_metal_data);
  write_text(out, "  . = ALIGN(ALIGNOF(NEXT_SECTION));\n");
  write_marker(link, out, "__bss_start");
  write_addition(out, additions->before_bss);
  write_format(out,
               "  .bss :\n  {\n    *(.dynbss)\n    *(.bss .bss.* .gnu.linkonce.b.*)\n"
               "    *(COMMON)\n    . = ALIGN(. != 0 ? %u : 1);\n  }\n",
               link->word_size);
  write_addition(out, additions->after_bss);
  if (is_bare_program(link))
    write_addition(out, additions->bare_metal_bss);
  write_format(out, "  . = ALIGN(%u);\n", link->word_size);
  if (!is_shared(link))
    write_addition(out, additions->end_symbols);
  write_marker(link, out, "_end");
  write_text(out, "  PROVIDE (end = .);\n");
  if (has_data_segment(link))
    write_text(out, "  . = DATA_SEGMENT_END (.);\n");
  if (is_bare_program(link))
    write_addition(out, additions->bare_metal_end);
}

/* Sections keep their own names, so this only sets the order of the usual ones. */
static void write_relocatable_part(struct writer *out) {
  static const char *const names[] = {".note.gnu.build-id", ".init",  ".text", ".fini", ".rodata",
                                      ".eh_frame",          ".tdata", ".tbss", ".data"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    write_format(out, "  %s 0 : { *(%s) }\n", names[i], names[i]);
  write_text(out, "  .bss 0 : { *(.bss) *(COMMON) }\n");
}

const char *elf_script_text(struct link *link) {
  struct writer out = {0};
  write_format(&out, "OUTPUT_FORMAT(\"%s\")\nOUTPUT_ARCH(%s)\n", link->machine->format_name,
               link->machine->architecture);
  if (!is_relocatable(link))
    write_text(&out, "ENTRY(_start)\n");
  for (size_t i = 0; i < link->default_folders.count; i++)
    write_format(&out, "SEARCH_DIR(\"%s\");\n", link->default_folders.items[i]);
  write_text(&out, "SECTIONS\n{\n");
  if (is_relocatable(link)) {
    write_relocatable_part(&out);
  } else {
    write_read_only_part(link, &out);
    write_writable_part(link, &out);
  }
  write_text(&out, "  .comment 0 (INFO) : { *(.comment) LINKER_VERSION }\n");
  for (size_t i = 0; i < COUNT_OF(debug_sections); i++)
    write_format(&out, "  .debug_%s 0 : { *(.debug_%s%s) }\n", debug_sections[i], debug_sections[i],
                 same_text(debug_sections[i], "line") ? " .debug_line.* .debug_line_end" : "");
  write_format(&out, "%s}\n", is_relocatable(link) ? "" : discards);
  return writer_c_string(&out);
}

void list_elf_folders(struct link *link) {
  static const char *const prefixes[] = {"/usr/local/lib", "/lib", "/usr/lib"};
  struct arena *arena = link_arena(link);
  struct string_list *folders = &link->default_folders;
  const char *multiarch = link->target->multiarch;
  struct triple triple = program_triple();
  if (triple.system == SYSTEM_BARE_METAL) {
    /* The host's libraries are of no use there. */
    VECTOR_PUSH(folders, arena_printf(arena, "=/usr/lib/%.*s/lib", STRING_ARGUMENTS(triple.name)));
    VECTOR_PUSH(folders, arena_printf(arena, "=/usr/%.*s/lib", STRING_ARGUMENTS(triple.name)));
    return;
  }
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    VECTOR_PUSH(folders, arena_printf(arena, "=%s/%s", prefixes[i], multiarch));
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    VECTOR_PUSH(folders, arena_printf(arena, "=%s%u", prefixes[i], link->word_size * 8));
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    VECTOR_PUSH(folders, arena_printf(arena, "=%s", prefixes[i]));
  VECTOR_PUSH(folders, arena_printf(arena, "=/usr/%s/lib", link->machine->triple));
}

/* The built-in script for Windows. It needs no alignments, since every output section of an image
   starts at a multiple of --section-alignment. */
#include "ld/pe/pe.h"

/* What follows a dollar sign orders a section, unless it is only the name of a COMDAT symbol.

   MinGW's start-up code walks the lists of constructors and the tables in .CRT, which are read-only
   here. Its libraries have empty lists of the same names, so those are assigned and not only
   provided. */
static const char loaded_sections[] =
    "  . = __image_base__ + SIZEOF_HEADERS;\n"
    "  .text :\n"
    "  {\n"
    "    KEEP (*(SORT_NONE(.init)))\n"
    "    *(.text .text$_Z*)\n"
    "    *(SORT(.text$*))\n"
    "    *(.text.* .gnu.linkonce.t.*)\n"
    "    KEEP (*(SORT_NONE(.fini)))\n"
    "    PROVIDE (etext = .);\n"
    "  }\n"
    "  .data :\n"
    "  {\n"
    "    __data_start__ = .;\n"
    "    *(.data .data$_Z*)\n"
    "    *(.data2)\n"
    "    *(SORT(.data$*))\n"
    "    *(.data.* .gnu.linkonce.d.*)\n"
    "    KEEP (*(.jcr))\n"
    "    __data_end__ = .;\n"
    "  }\n"
    "  .rdata (READONLY) :\n"
    "  {\n"
    "    *(.rdata .rdata$_Z* .rdata$.refptr.*)\n"
    "    *(SORT(.rdata$*))\n"
    "    *(.rdata.* .gnu.linkonce.r.* .gcc_except_table*)\n"
    "    . = ALIGN(4);\n"
    "    __RUNTIME_PSEUDO_RELOC_LIST__ = .;\n"
    "    KEEP (*(.rdata_runtime_pseudo_reloc))\n"
    "    __RUNTIME_PSEUDO_RELOC_LIST_END__ = .;\n"
    "    . = ALIGN(8);\n"
    "    __CTOR_LIST__ = .;\n"
    "    ___CTOR_LIST__ = .;\n"
    "    QUAD (-1) KEEP (*(.ctors)) KEEP (*(.ctor)) KEEP (*(SORT(.ctors.*))) QUAD (0)\n"
    "    __DTOR_LIST__ = .;\n"
    "    ___DTOR_LIST__ = .;\n"
    "    QUAD (-1) KEEP (*(.dtors)) KEEP (*(.dtor)) KEEP (*(SORT(.dtors.*))) QUAD (0)\n"
    "    PROVIDE (___crt_xc_start__ = .);\n"
    "    KEEP (*(SORT(.CRT$XC*)))\n"
    "    PROVIDE (___crt_xc_end__ = .);\n"
    "    PROVIDE (___crt_xi_start__ = .);\n"
    "    KEEP (*(SORT(.CRT$XI*)))\n"
    "    PROVIDE (___crt_xi_end__ = .);\n"
    "    PROVIDE (___crt_xl_start__ = .);\n"
    "    KEEP (*(SORT(.CRT$XL*)))\n"
    "    PROVIDE (___crt_xp_start__ = .);\n"
    "    KEEP (*(SORT(.CRT$XP*)))\n"
    "    PROVIDE (___crt_xp_end__ = .);\n"
    "    PROVIDE (___crt_xt_start__ = .);\n"
    "    KEEP (*(SORT(.CRT$XT*)))\n"
    "    PROVIDE (___crt_xt_end__ = .);\n"
    "    KEEP (*(SORT(.CRT$*)))\n"
    "  }\n"
    "  .buildid : { KEEP (*(.buildid)) }\n"
    "  .eh_frame : { KEEP (*(.eh_frame*)) }\n"
    "  .pdata (READONLY) : { *(.pdata*) }\n"
    "  .xdata (READONLY) : { *(.xdata*) }\n"
    "  .bss :\n"
    "  {\n"
    "    __bss_start__ = .;\n"
    "    *(.bss)\n"
    "    *(SORT(.bss$*))\n"
    "    *(.bss.* .gnu.linkonce.b.*)\n"
    "    *(COMMON)\n"
    "    __bss_end__ = .;\n"
    "  }\n"
    "  .edata : { KEEP (*(.edata)) }\n"
    "  .idata :\n"
    "  {\n"
    "    KEEP (SORT(*)(.idata$2))\n"
    "    KEEP (SORT(*)(.idata$3))\n"
    "    . = ALIGN(8);\n"
    "    SORT(*)(.idata$4)\n"
    "    PROVIDE (__IAT_start__ = .);\n"
    "    SORT(*)(.idata$5)\n"
    "    PROVIDE (__IAT_end__ = .);\n"
    "    SORT(*)(.idata$6)\n"
    "    SORT(*)(.idata$7)\n"
    "  }\n"
    "  .didat :\n"
    "  {\n"
    "    SORT(*)(.didat$2)\n"
    "    SORT(*)(.didat$3)\n"
    "    . = ALIGN(8);\n"
    "    KEEP (SORT(*)(.didat$4))\n"
    "    KEEP (SORT(*)(.didat$5))\n"
    "    SORT(*)(.didat$6)\n"
    "    SORT(*)(.didat$7)\n"
    "  }\n"
    "  .tls :\n"
    "  {\n"
    "    PROVIDE (___tls_start__ = .);\n"
    "    KEEP (*(.tls$AAA))\n"
    "    KEEP (*(.tls))\n"
    "    KEEP (*(.tls$))\n"
    "    KEEP (*(SORT(.tls$[!Z]*)))\n"
    "    KEEP (*(SORT(.tls$*)))\n"
    "    PROVIDE (___tls_end__ = .);\n"
    "  }\n"
    "  .rsrc (READONLY) : { KEEP (*(.rsrc)) KEEP (*(SORT(.rsrc$*))) }\n"
    "  PROVIDE (end = .);\n"
    "  PROVIDE (_end = .);\n"
    "  PROVIDE (__end__ = .);\n"
    "  .reloc : { *(.reloc) }\n";

/* Tables for checks that only Microsoft's linker builds into an image. */
static const char discards[] =
    "  /DISCARD/ : { *(.sxdata .gfids$* .giats$* .gljmp$* .gehcont$* .voltbl .note.GNU-stack) }\n";

/* Other scripts insert their own sections after some of these. */
static const char *const debug_sections[] = {
    "aranges",  "pubnames", "info",     "abbrev",   "line",       "frame", "str",
    "loc",      "macinfo",  "pubtypes", "ranges",   "types",      "addr",  "line_str",
    "loclists", "macro",    "names",    "rnglists", "str_offsets"};

static struct writer start_script(const struct link *link, const char *format_name) {
  struct writer out = {0};
  write_format(&out, "OUTPUT_FORMAT(%s)\n", format_name);
  for (size_t i = 0; i < link->default_folders.count; i++)
    write_format(&out, "SEARCH_DIR(\"%s\");\n", link->default_folders.items[i]);
  write_text(&out, "SECTIONS\n{\n");
  return out;
}

/* Sections keep their own names. Those that list symbols by number would be wrong. */
const char *coff_object_script_text(struct link *link) {
  struct writer out = start_script(link, link->machine->format_name);
  write_format(
      &out,
      "  .text 0 : { *(.text) }\n  .data 0 : { *(.data) }\n  .bss 0 : { *(.bss) *(COMMON) }\n"
      "  /DISCARD/ : { *(.debug$* .llvm_addrsig .llvm.call-graph-profile) }\n%s}\n",
      discards);
  return writer_c_string(&out);
}

const char *pe_script_text(struct link *link) {
  struct writer out = start_script(link, link->machine->coff.image_format);
  write_text(&out, loaded_sections);
  for (size_t i = 0; i < COUNT_OF(debug_sections); i++)
    write_format(&out, "  .debug_%s : { *(.debug_%s) }\n", debug_sections[i], debug_sections[i]);
  write_format(&out, "%s}\n", discards);
  return writer_c_string(&out);
}

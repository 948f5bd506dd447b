/* The tables and notes that the linker makes: their sizes before layout, and their bytes after. */
#ifndef BINLITE_LD_ELF_SYNTHETIC_H
#define BINLITE_LD_ELF_SYNTHETIC_H

#include "ld/link.h"

/* Makes every section that the link may need, so that the script can place it. */
void create_synthetic_sections(struct link *link);

/* Once relocations are scanned: gives each table its final size. */
void size_synthetic_sections(struct link *link);

/* For DT_RELR, whose size depends on addresses. Returns whether it has grown. */
bool pack_relative_relocations(struct link *link);

/* The bits of a program property in one input, and in the output. Zero if it is absent. */
uint32_t input_property(const struct link *link, const struct input *input, uint32_t type);
uint32_t output_property(const struct link *link, uint32_t type);

/* Sets bits of a property, from a target's `prepare`. */
void add_property(struct link *link, uint32_t type, uint32_t bits);

/* From a target's `add_dynamic_entries`. */
void add_dynamic_entry(struct link *link, uint64_t tag, uint64_t value);

/* Adds the address of TABLE, and its size unless SIZE_TAG is DT_NULL. Returns whether it is there.
 */
bool add_table_entries(struct link *link, const struct input_section *table, uint64_t tag,
                       uint64_t size_tag);

/* From a target's `need_versions`: keeps a glibc without that version from loading the output.
   Unless it INSISTS, this needs the glibc in the link to have it. Returns whether it is needed. */
bool need_glibc_version(struct link *link, const char *name, bool insists);

/* Adds TAG if a function in the PLT has FLAG in its `other` field, which says that it keeps more
   registers than lazy binding does. */
void mark_variant_calls(struct link *link, uint8_t flag, uint64_t tag);

#endif

/* Reading a relocation, and the helpers with which a target refines or stores one. */
#ifndef BINLITE_LD_RELOCATE_SITE_H
#define BINLITE_LD_RELOCATE_SITE_H

#include "ld/relocate/policy.h"
#include "ld/report/messages.h"

enum { ERRORS_PER_FILE = 10 };

_Noreturn void bad_relocation(struct link *link, const struct input_section *section,
                              uint32_t index);

/* An error that names the place, the type and the symbol, and then PROBLEM. */
void report_site(struct link *link, const struct site *site, const char *problem);
void report_overflow(struct link *link, const struct site *site);

static ALWAYS_INLINE struct symbol *
symbol_of_relocation(struct link *link, const struct input_section *section, uint32_t index) {
  uint32_t symbol = relocation_of(section, index).symbol;
  if (UNLIKELY(symbol >= section->file->symbol_count))
    bad_relocation(link, section, index);
  return section->file->symbols[symbol];
}

/* The ABI sets the Thumb bit of a sum, and does not add it. So `f + 1` means the same as `f`. */
void absorb_mode_bit(const struct link *link, struct site *site);

/* A REL relocation has its addend in its field. */
static ALWAYS_INLINE void read_stored_addend(const struct link *link, struct site *site) {
  const uint8_t *field = site->section->data + site->offset;
  if (site->rule.is_number)
    site->addend = sign_extend(load_uint(field, site->rule.size, false), 8U * site->rule.size);
  else
    site->addend =
        target_read_addend(link->machine, &link->machine->relocations[site->type], field);
  if (UNLIKELY(site->addend & 1) && link->machine->has_mode_bit)
    absorb_mode_bit(link, site);
}

/* Fills SITE from relocation INDEX, which it checks. */
static ALWAYS_INLINE void read_site(struct link *link, const struct input_section *section,
                                    uint32_t index, struct site *site) {
  struct elf_relocation relocation = relocation_of(section, index);
  if (UNLIKELY(relocation.type >= link->machine->relocation_count ||
               relocation.symbol >= section->file->symbol_count))
    bad_relocation(link, section, index);
  struct relocation_rule rule = link->rules[relocation.type];
  if (UNLIKELY(!rule.is_known || relocation.offset > section->input_size ||
               rule.size > section->input_size - relocation.offset))
    bad_relocation(link, section, index);
  site->section = section;
  site->symbol = section->file->symbols[relocation.symbol];
  site->offset = relocation.offset;
  site->addend = relocation.addend;
  site->type = relocation.type;
  site->index = index;
  site->rule = rule;
  site->absorbed = site->patch_size = 0;
  if (!section->has_addends && rule.size)
    read_stored_addend(link, site);
}

/* The same, for a section that is loaded. The caller skips the `absorbed` ones that follow. */
static ALWAYS_INLINE void read_refined_site(struct link *link, const struct input_section *section,
                                            uint32_t index, struct site *site) {
  read_site(link, section, index, site);
  if (!site->rule.is_special)
    return;
  const struct link_target *target = link->target;
  if (target->relax_tls && relocation_is_thread_local(site->rule.kind)) {
    enum tls_model model = cheapest_tls_model(link, site->symbol);
    if (model != TLS_AS_COMPILED)
      target->relax_tls(link, site, model);
  }
  if (target->refine)
    target->refine(link, site);
}

/* For a target whose GOT slots hold the symbol plus the addend: makes that sum the symbol of SITE.
 */
void move_addend_into_slot(struct link *link, struct site *site);

static inline void retype_site(const struct link *link, struct site *site, uint32_t type) {
  site->type = type;
  site->rule = link->rules[type];
}

/* The SIZE bytes of the input that start FROM bytes past the field, or null if they are not all
   in the section. */
static inline const uint8_t *code_at(const struct site *site, int from, size_t size) {
  struct span all = {site->section->data, site->section->input_size};
  uint64_t start = site->offset + (uint64_t)(int64_t)from;
  return span_holds(all, start, size) ? all.data + start : NULL;
}

static inline bool code_is(const struct site *site, int from, const char *bytes, size_t size) {
  const uint8_t *code = code_at(site, from, size);
  return code && memcmp(code, bytes, size) == 0;
}

/* Replaces bytes that code_at has vouched for. */
static inline void patch_site(struct site *site, int from, const void *bytes, size_t size) {
  site->patch_offset = site->offset + (uint64_t)(int64_t)from;
  site->patch_size = (uint8_t)size;
  memcpy(site->patch, bytes, size);
}

/* Whether the distance from the output's code to the symbol is known when linking. */
static inline bool is_at_fixed_distance(const struct symbol *symbol) {
  return symbol->section && !symbol->is_preemptible && symbol->type != STT_GNU_IFUNC;
}

/* A relaxation is chosen before the GOT has its size, and so before there are final addresses.
   These go by the preview of the layout, and leave room for the tables that it lacks. They say
   whether all of the symbol's output section is within 2 GiB of the site, or of address zero. */
bool is_within_2_gib(const struct site *site);
bool has_32_bit_address(const struct symbol *symbol);

/* A call to a missing weak function is never made, so it need not reach. */
bool is_call_to_nothing(const struct link *link, const struct site *site);

/* DESTINATION, less the base that the rule names. */
uint64_t site_value(const struct link *link, const struct site *site, uint64_t place,
                    uint64_t destination);

/* Stores that value as a number, and checks its range. */
void store_plain_field(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                       uint64_t destination);

#endif

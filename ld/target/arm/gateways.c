/* Secure gateway veneers, as "Armv8-M Security Extensions: Requirements on Development Tools" has
   them. A compiler gives an entry function two names, `f` and `__acle_se_f`. The linker moves `f`
   to a veneer of `sg; b.w __acle_se_f`, in memory that non-secure code may call. An import library
   tells that code where the veneers are, and keeps them there from one release to the next. */
#include "ld/input/inputs.h"
#include "ld/relocate/address.h"
#include "ld/symbols/symbols.h"
#include "ld/target/arm/arm.h"
#include "support/input_file.h"

#define ENTRY_PREFIX "__acle_se_"
#define SECTION_NAME ".gnu.sgstubs"

/* Memory is made callable in units of 32 bytes, so nothing else may share one with a veneer. */
enum { GATEWAY_SIZE = 8, REGION_ALIGNMENT = 32, LARGEST_REGION = 1 << 20 };

static const struct arm_step gateway_steps[] = {
    {STEP_WIDE, .bits = 0xe97fe97f}, {STEP_WIDE, THUMB_B_W, R_ARM_THM_JUMP24, 8}, {0}};

struct gateway {
  struct symbol *symbol;
  const struct symbol *body;
  uint64_t old_address; /* With the Thumb bit. Zero unless --in-implib has it. */
};

static struct {
  struct input_section *section;
  struct VECTOR(struct gateway) list;
  struct name_map by_name; /* Every entry function. The number is an index in the list, plus one. */
  uint64_t old_end; /* Of all the veneers that --in-implib names, even those that are gone. */
} gateways;

static void write_gateways(struct link *link, const struct input_section *section, uint8_t *out) {
  for (const struct gateway *at = gateways.list.items; at < VECTOR_END(&gateways.list); at++) {
    uint64_t address = code_address(link, at->symbol);
    if (at->old_address && at->old_address != address + 1)
      report_error("the veneer of `%s' has moved; give `%s' a fixed address", at->symbol->name,
                   section->output->name);
    if (!arm_write_steps(link, gateway_steps, out + (address - section_address(section)), address,
                         symbol_address(at->body)))
      report_error("entry function `%s' is more than 16 MiB from its veneer in `%s'",
                   at->symbol->name, section->output->name);
  }
}

static bool is_thumb_function(const struct link *link, const struct symbol *symbol) {
  return symbol && symbol->state == SYMBOL_DEFINED && symbol->section && mode_bit_of(link, symbol);
}

/* If the two names differ in address, the source has a veneer of its own. */
static void add_entry_function(struct link *link, const struct symbol *body) {
  const char *name = body->name + strlen(ENTRY_PREFIX);
  struct symbol *symbol = find_symbol(link, string_of(name));
  if (!arm_processor.has_security_extension) {
    report_error("%s: special symbol `%s' only allowed for ARMv8-M architecture or later",
                 input_name(link, body->file), body->name);
  } else if (!is_thumb_function(link, body) || !is_thumb_function(link, symbol) ||
             symbol->section != body->section) {
    report_error("%s: `%s' and `%s' must be global Thumb functions in the same section",
                 input_name(link, body->file), name, body->name);
  } else {
    body->section->is_kept = true;
    struct name_entry *entry = name_map_insert(&gateways.by_name, string_of(name));
    if (symbol->value != body->value)
      return;
    VECTOR_PUSH(&gateways.list, (struct gateway){symbol, body, 0});
    entry->number = gateways.list.count;
  }
}

static void read_old_symbol(struct link *link, const char *name, struct elf_symbol stored) {
  if (!name || stored.section_field != SHN_ABS || stored.type != STT_FUNC || !(stored.value & 1))
    fatal("%s: invalid import library entry `%s': it should be an absolute Thumb function",
          arm_settings.old_import_library, name ? name : "");
  const struct name_entry *entry = name_map_find(&gateways.by_name, string_of(name));
  if (!entry)
    link_warning(link, "entry function `%s' disappeared from secure code", name);
  else if (entry->number)
    gateways.list.items[entry->number - 1].old_address = stored.value;
  if (!entry || entry->number)
    gateways.old_end = max_u64(gateways.old_end, stored.value - 1 + GATEWAY_SIZE);
}

static void read_old_library(struct link *link, const char *path) {
  struct input_file file;
  struct elf_file elf;
  struct elf_symbol_table table;
  struct error error;
  if (!arm_settings.makes_gateway_library)
    fatal("%s: --in-implib needs --cmse-implib", path);
  if (!input_open(&file, path, &error) || !elf_open(&elf, file.bytes, &error) ||
      !elf_open_symbols(&elf, elf_find_section_of_type(&elf, SHT_SYMTAB), &table, &error))
    fatal("%s: %s", path, error.message);
  VECTOR_PUSH(&link->opened_files, path);
  for (uint32_t i = 1; i < table.count; i++) {
    struct elf_symbol stored = elf_symbol_at(&table, i);
    if (stored.binding != STB_LOCAL)
      read_old_symbol(link, elf_symbol_name(&table, &stored), stored);
  }
  input_close(&file);
  for (size_t i = 0; i < gateways.list.count && !link->settings->import_library; i++)
    if (!gateways.list.items[i].old_address)
      link_warning(link, "new entry function `%s' is in no import library; add --out-implib",
                   gateways.list.items[i].symbol->name);
}

void arm_create_gateways(struct link *link) {
  if (is_relocatable(link))
    return;
  for (size_t i = 0; arm_processor.is_thumb_only && i < link->symbols.count; i++)
    if (link->symbols.items[i]->state == SYMBOL_DEFINED &&
        starts_with(link->symbols.items[i]->name, ENTRY_PREFIX))
      add_entry_function(link, link->symbols.items[i]);
  if (arm_settings.old_import_library)
    read_old_library(link, arm_settings.old_import_library);
  if (arm_settings.makes_gateway_library && link->settings->import_library &&
      !gateways.by_name.count)
    report_error("no symbol found for import library %s; mark entry functions with "
                 "cmse_nonsecure_entry, and under LTO with `used' too",
                 link->settings->import_library);
  if (!gateways.list.count)
    return;
  gateways.section =
      add_synthetic_section(link, SECTION_NAME, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR,
                            REGION_ALIGNMENT, write_gateways);
  gateways.section->size = align_up(gateways.list.count * GATEWAY_SIZE, REGION_ALIGNMENT);
  for (size_t i = 0; i < gateways.list.count; i++) {
    struct symbol *symbol = gateways.list.items[i].symbol;
    symbol->section = gateways.section;
    symbol->value = i * GATEWAY_SIZE + 1;
    symbol->size = GATEWAY_SIZE;
  }
}

static uint64_t old_offset(uint64_t address) {
  uint64_t offset = address - section_address(gateways.section);
  if (offset > LARGEST_REGION || offset % GATEWAY_SIZE)
    fatal("start address of `%s' is different from previous link", gateways.section->output->name);
  return offset;
}

/* Old veneers stay where they were, and new ones follow. One that is gone leaves zeros, so that an
   old caller meets a fault and not another function. */
bool arm_place_gateways(struct link *link) {
  struct input_section *section = gateways.section;
  if (!section)
    return false;
  if (!section->output || (section->output->is_orphan && !section->output->given_address))
    fatal("no address assigned to the veneers output section %s; place it in the script, or with "
          "--section-start",
          SECTION_NAME);
  uint64_t end = gateways.old_end ? old_offset(gateways.old_end) : 0;
  for (struct gateway *at = gateways.list.items; at < VECTOR_END(&gateways.list); at++) {
    at->symbol->value = (at->old_address ? old_offset(at->old_address - 1) : end) + 1;
    end += at->old_address ? 0 : GATEWAY_SIZE;
  }
  section->size = align_up(end, REGION_ALIGNMENT);
  arm_label_steps(link, gateway_steps, section, 0);
  return true;
}

bool arm_is_for_import_library(const struct link *link, const struct symbol *symbol) {
  (void)link;
  return !arm_settings.makes_gateway_library ||
         name_map_find(&gateways.by_name, symbol_name(symbol));
}

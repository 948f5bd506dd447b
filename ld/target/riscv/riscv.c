/* RISC-V: its facts, and the filling in of its instructions. */
#include "ld/target/riscv/riscv.h"

#include "ld/elf/synthetic.h"
#include "ld/relocate/address.h"
#include "ld/symbols/symbols.h"
#include "ld/target/targets.h"

#define GLOBAL_POINTER "__global_pointer$"
#define STO_VARIANT_CALL 0x80
#define DT_VARIANT_CALL 0x70000001

enum { AUIPC_TO_LUI = 0x20, SHORT_LUI_TO_LI = 0x2000 };

static bool checks_uleb;

static const struct option_row options[] = {
    {NULL, "check-uleb128", NULL, "Warn of an addend in R_RISCV_SUB_ULEB128", .set = &checks_uleb,
     .heading = "RISC-V"},
    {NULL, "no-check-uleb128", NULL, "Do not", .clear = &checks_uleb},
    {NULL, "relax-gp", NULL, "Reach data through gp", .clear = &riscv_leaves_gp_alone},
    {NULL, "no-relax-gp", NULL, "Do not", .set = &riscv_leaves_gp_alone},
    {0},
};

bool riscv_leaves_gp_alone;

const struct symbol *riscv_global_pointer(struct link *link) {
  const struct symbol *symbol = find_symbol(link, string_of(GLOBAL_POINTER));
  return symbol && symbol->state == SYMBOL_DEFINED ? symbol : NULL;
}

static void adjust_rule(const struct link *link, uint32_t type, struct relocation_rule *rule) {
  const struct relocation_type *facts = &link->machine->relocations[type];
  rule->is_special = facts->field != RISCV_FIELD_DATA || facts->kept_bits;
  if (type >= R_RISCV_SET6 && type <= R_RISCV_SET32)
    rule->use = USE_TERM;
  /* These name a label, which needs nothing, but they change with the rest of their sequence. */
  if (type >= RISCV_TLSDESC_LOAD_LO12 && type <= RISCV_TLSDESC_CALL) {
    rule->kind = RELOCATION_TLS_DESC_CALL;
    rule->use = USE_NOTHING;
    rule->is_special = true;
  }
  if (type == RISCV_SET_ULEB128)
    *rule = (struct relocation_rule){RELOCATION_ABSOLUTE, .size = 1, .is_known = true,
                                     .is_special = true, .use = USE_TERM};
}

static bool is_upper_part(uint32_t type) {
  return type == R_RISCV_PCREL_HI20 || type == R_RISCV_GOT_HI20 || type == R_RISCV_TLS_GOT_HI20 ||
         type == R_RISCV_TLS_GD_HI20 || type == RISCV_TLSDESC_HI20;
}

bool riscv_find_upper_part(const struct site *low, uint32_t *index) {
  const struct input_section *section = low->section;
  uint64_t wanted = low->symbol->value;
  /* It is nearly always one of the last few, so the search starts small. */
  enum { NEARBY = 8 };
  uint32_t first = low->index > NEARBY ? low->index - NEARBY : 0;
  uint32_t end = wanted < low->offset ? low->index : section->relocation_count;
  if (relocation_of(section, first).offset >= wanted)
    first = 0;
  while (first < end) {
    uint32_t middle = first + (end - first) / 2;
    if (relocation_of(section, middle).offset < wanted)
      first = middle + 1;
    else
      end = middle;
  }
  for (*index = first; *index < section->relocation_count; ++*index) {
    struct elf_relocation relocation = relocation_of(section, *index);
    if (relocation.offset != wanted || is_upper_part(relocation.type))
      return relocation.offset == wanted && low->symbol->section == section;
  }
  return false;
}

/* Code high in memory cannot reach a missing weak symbol, or any low address, by distance. */
static bool prefers_lui(const struct link *link, const struct site *site, uint64_t place,
                        uint64_t destination) {
  return site->type == R_RISCV_PCREL_HI20 && link->encoding.is_64 &&
         !riscv_field_holds(RISCV_FIELD_UPPER, (int64_t)(destination - place)) &&
         riscv_field_holds(RISCV_FIELD_UPPER, (int64_t)destination) &&
         !is_position_independent(link);
}

static int64_t completing_value(struct link *link, const struct site *low) {
  uint32_t index;
  if (!riscv_find_upper_part(low, &index)) {
    report_site(link, low, "is a %pcrel_lo whose label marks no matching %pcrel_hi");
    return 0;
  }
  struct site upper;
  read_refined_site(link, low->section, index, &upper);
  uint64_t place = section_address(low->section) + upper.offset;
  uint64_t destination = site_destination(link, &upper);
  int64_t value =
      (int64_t)(prefers_lui(link, &upper, place, destination) ? destination : destination - place);
  int64_t sum = (int64_t)((uint64_t)value + (uint64_t)low->addend);
  if (riscv_upper_part(value) != riscv_upper_part(sum))
    report_site(link, low, "has an addend that its %pcrel_hi does not allow for");
  return sum;
}

static void set_base(uint8_t *field, enum riscv_register base) {
  uint32_t others = load_le32(field) & ~((uint32_t)RISCV_REGISTER_MASK << RISCV_BASE_SHIFT);
  store_le32(field, others | (uint32_t)base << RISCV_BASE_SHIFT);
}

/* The value for the field. Where relaxation has left a choice, this also changes the opcode. */
static int64_t settle_instruction(struct link *link, const struct site *site, uint8_t *field,
                                  uint64_t place, uint64_t destination) {
  int64_t value = as_signed(link, site_value(link, site, place, destination));
  switch (site->type) {
  case R_RISCV_PCREL_LO12_I:
  case R_RISCV_PCREL_LO12_S:
  case RISCV_TLSDESC_LOAD_LO12:
  case RISCV_TLSDESC_ADD_LO12:
    return completing_value(link, site);
  case R_RISCV_PCREL_HI20:
    if (!prefers_lui(link, site, place, destination))
      return value;
    *field |= AUIPC_TO_LUI;
    return (int64_t)destination;
  case R_RISCV_GOT_HI20:
  case R_RISCV_TLS_GOT_HI20:
  case R_RISCV_TLS_GD_HI20:
  case RISCV_TLSDESC_HI20:
    if (site->addend)
      report_site(link, site,
                  "has an addend, which its GOT slot can not hold; add that to the loaded address");
    return value;
  case R_RISCV_CALL:
  case R_RISCV_CALL_PLT:
    if (!symbol_is_undefined_weak(site->symbol) || symbol_needs(site->symbol) & NEEDS_PLT)
      return value;
    /* Address zero may be out of the auipc's reach, so the jalr goes there by itself. */
    set_base(field + sizeof(uint32_t), RISCV_ZERO);
    return site->addend;
  case R_RISCV_GPREL_I:
  case R_RISCV_GPREL_S: {
    const struct symbol *pointer =
        fits_signed(value, RISCV_LOW_BITS) ? NULL : riscv_global_pointer(link);
    set_base(field, pointer ? RISCV_GP : RISCV_ZERO);
    return pointer ? as_signed(link, destination - symbol_address(pointer)) : value;
  }
  case R_RISCV_TPREL_I:
  case R_RISCV_TPREL_S:
    set_base(field, RISCV_TP);
    return value;
  case R_RISCV_RVC_LUI:
    if (!riscv_upper_part(value))
      store_le16(field, load_le16(field) & (uint16_t)~SHORT_LUI_TO_LI);
    return value;
  default:
    return value;
  }
}

/* The next relocation has what is subtracted. The number keeps the length that it has. */
static void store_distance_as_uleb(struct link *link, const struct site *site, uint8_t *field,
                                   uint64_t destination) {
  enum { MORE = 0x80, GROUP_BITS = 7 };
  struct site start = {0};
  if (site->index + 1 < site->section->relocation_count)
    read_site(link, site->section, site->index + 1, &start);
  if (start.type != RISCV_SUB_ULEB128 || site->section->form != FORM_PLAIN) {
    report_site(link, site, "is not followed by R_RISCV_SUB_ULEB128");
    return;
  }
  if (checks_uleb && start.addend)
    link_warning(
        link,
        "%s: R_RISCV_SUB_ULEB128 has a non-zero addend, as only GNU as 2.41 wrote; assemble it again",
        site->section->file->path);
  bool is_discarded = site->symbol->state == SYMBOL_DISCARDED;
  uint64_t value = is_discarded ? 0 : destination - pointer_to(link, start.symbol, start.addend);
  const uint8_t *end = field + (site->section->size - site->offset);
  for (bool is_more = true; is_more && field < end; value >>= GROUP_BITS) {
    is_more = *field & MORE;
    *field++ = (uint8_t)(value % MORE | (is_more ? MORE : 0));
  }
  if (value)
    report_overflow(link, site);
}

static void store(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                  uint64_t destination) {
  const struct relocation_type *type = &link->machine->relocations[site->type];
  if (site->type == RISCV_SET_ULEB128) {
    store_distance_as_uleb(link, site, field, destination);
    return;
  }
  if (site->type == RISCV_TLSDESC_CALL)
    return;
  if (type->kept_bits) {
    uint64_t value = type->kind == RELOCATION_SUBTRACT ? *field - destination : destination;
    *field = (uint8_t)((*field & type->kept_bits) | (value & (uint8_t)~type->kept_bits));
    return;
  }
  int64_t value = settle_instruction(link, site, field, place, destination);
  bool wraps = !link->encoding.is_64 &&
               (type->field == RISCV_FIELD_UPPER || type->field == RISCV_FIELD_CALL);
  if (type->range != RANGE_ANY && !riscv_field_holds(type->field, value) && !wraps &&
      !is_call_to_nothing(link, site))
    report_overflow(link, site);
  riscv_relocate(type->field, field, value);
}

/* The loader sets gp from a fixed program's symbol before it runs the program's resolvers. */
static void prepare(struct link *link) {
  struct symbol *pointer = find_symbol(link, string_of(GLOBAL_POINTER));
  if (pointer && link->settings->type == TYPE_FIXED)
    pointer->is_seen_by_library = true;
  riscv_merge_inputs(link);
}

static uint64_t thread_pointer(const struct elf_segment *tls) { return tls->address; }

static void add_dynamic_entries(struct link *link) {
  mark_variant_calls(link, STO_VARIANT_CALL, DT_VARIANT_CALL);
}

/* Small data is kept together, and gp points where it reaches the most of it. */
#define SMALL_DATA_SCRIPT                                                                          \
  {                                                                                                \
    .after_constants = "  .sdata2 : { *(.sdata2 .sdata2.* .gnu.linkonce.s2.*) }\n"                 \
                       "  .sbss2 : { *(.sbss2 .sbss2.* .gnu.linkonce.sb2.*) }\n",                  \
    .in_data = "PROVIDE (__DATA_BEGIN__ = .); ",                                                   \
    .after_data = "  .sdata :\n  {\n    PROVIDE (__SDATA_BEGIN__ = .);\n"                          \
                  "    *(.srodata.cst16) *(.srodata.cst8) *(.srodata.cst4) *(.srodata.cst2)\n"     \
                  "    *(.srodata .srodata.*) *(.sdata .sdata.* .gnu.linkonce.s.*)\n  }\n",        \
    .before_bss = "  .sbss : { *(.sbss .sbss.* .gnu.linkonce.sb.*) *(.scommon) }\n",               \
    .end_symbols = "  __BSS_END__ = .;\n  __global_pointer$ = MIN(__SDATA_BEGIN__ + 0x800,\n"      \
                   "    MAX(__DATA_BEGIN__ + 0x800, __BSS_END__ - 0x800));\n",                     \
  }

#define RISCV_LINK_TARGET(bits, abi)                                                               \
  {                                                                                                \
    .emulations = {"elf" #bits "lriscv", "elf" #bits "lriscv_" abi "f",                            \
                   "elf" #bits "lriscv_" abi},                                                     \
    .format_name = "elf" #bits "-littleriscv", .multiarch = "riscv" #bits "-linux-gnu",            \
    .interpreter = "/lib/ld-linux-riscv" #bits "-" abi "d.so.1", .base_address = 0x10000,          \
    .common_page_size = 0x1000, .relaxes_code = true, .got_header_words = 1,                       \
    .plt_got_header_words = 2, .tls_offset_bias = 0x800, .script = SMALL_DATA_SCRIPT,              \
    .options = options, .thread_pointer = thread_pointer, .choose_plt = riscv_choose_plt,          \
    .adjust_rule = adjust_rule, .relax_tls = riscv_relax_tls, .store = store, .prepare = prepare,  \
    .adjust_layout = riscv_relax, .header_flags = riscv_header_flags,                              \
    .add_dynamic_entries = add_dynamic_entries, .add_segments = riscv_add_attribute_segment,       \
  }

const struct link_target riscv64_link_target = RISCV_LINK_TARGET(64, "lp64");
const struct link_target riscv32_link_target = RISCV_LINK_TARGET(32, "ilp32");

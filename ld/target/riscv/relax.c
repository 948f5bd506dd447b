/* Relaxation. The compiler emits the longest form of each call and address, and the most padding
   that each alignment may need. Rounds of this replace what they can with shorter forms, with a
   margin for the padding between sections. A last round takes out the padding that is too much.

   Code only shrinks, but a distance can still grow: a script or an absolute symbol may hold one end
   in place while the other moves. So the final addresses are checked. If a short form does not
   reach, its symbol is pinned, and relaxation starts again from the input without it. */
#include "ld/layout/layout.h"
#include "ld/relocate/address.h"
#include "ld/target/riscv/riscv.h"
#include "ld/target/riscv/shrink.h"

enum { JAL = 0x6f, JALR = 0x67, SHORT_J = 0xa001, SHORT_JAL = 0x2001, SHORT_LUI = 0x6001 };
enum { LONG_SIZE = 4, SHORT_SIZE = 2, CALL_SIZE = 8 };

/* After this many failed attempts, the code is left as long as it is. */
enum { ATTEMPT_LIMIT = 8 };

enum phase { PHASE_START, PHASE_SHORTEN, PHASE_CHECK };

static struct {
  enum phase phase;
  unsigned failed_attempts;
  bool has_failed; /* This attempt has to be made again. */
  struct shrinkable_list sections;
  struct name_map pinned; /* The keys are the bytes of pointers to symbols. */
} relaxation;

static bool is_pinned(const struct symbol *symbol) {
  return relaxation.pinned.count &&
         name_map_find(&relaxation.pinned, (struct string){(const char *)&symbol, sizeof(void *)});
}

static void pin(struct link *link, const struct symbol *symbol) {
  const char *key = arena_copy(link_arena(link), (const void *)&symbol, sizeof(void *));
  name_map_insert(&relaxation.pinned, (struct string){key, sizeof(void *)});
  relaxation.has_failed = true;
}

struct round {
  struct link *link;
  struct shrinkable *shrinkable;
  const struct symbol *global_pointer;
  uint64_t largest_alignment, largest_alignment_near_gp;
  bool may_compress;
};

static void retype(const struct round *round, const struct site *site, uint32_t type) {
  struct elf_relocation relocation = relocation_of(site->section, site->index);
  relocation.type = type;
  rewrite_relocation(round->link, round->shrinkable, site->index, relocation);
  if (type != R_RISCV_NONE)
    VECTOR_PUSH(&round->shrinkable->relaxed, site->index);
}

/* Puts INSTRUCTION, of SIZE bytes, in the place of the OLD_SIZE bytes at SITE. */
static void replace(const struct round *round, const struct site *site, unsigned old_size,
                    uint32_t instruction, unsigned size, uint32_t type) {
  if (!code_at(site, 0, old_size) ||
      !plan_cut(round->shrinkable, site->offset + size, old_size - size))
    return;
  if (size)
    store_uint(round->shrinkable->code + site->offset, instruction, size, false);
  round->shrinkable->is_compressed |= size == SHORT_SIZE;
  retype(round, site, type);
}

static void remove_instruction(const struct round *round, const struct site *site) {
  replace(round, site, LONG_SIZE, 0, 0, R_RISCV_NONE);
}

static unsigned target_register(const struct site *site, unsigned offset) {
  return load_le32(site->section->data + site->offset + offset) >> RISCV_TARGET_SHIFT &
         RISCV_REGISTER_MASK;
}

static const struct output_section *output_of(const struct symbol *symbol) {
  return symbol->section ? symbol->section->output : NULL;
}

/* The most that padding may yet add between the sections FROM and TO. */
static uint64_t padding_between(const struct output_section *from, const struct output_section *to,
                                uint64_t largest_alignment) {
  return from && from == to ? from->alignment : largest_alignment;
}

static int64_t with_margin(int64_t distance, uint64_t margin) {
  return (int64_t)((uint64_t)distance + (distance < 0 ? -margin : margin));
}

static void relax_call(const struct round *round, const struct site *site) {
  const struct link *link = round->link;
  uint64_t destination = site_destination(link, site);
  uint64_t place = section_address(site->section) + site->offset;
  bool uses_plt = symbol_needs(site->symbol) & NEEDS_PLT;
  if (!uses_plt && symbol_is_undefined_weak(site->symbol))
    return; /* GNU ld leaves these long, and an image is to have the same addresses. */
  uint64_t margin = padding_between(
      site->section->output, uses_plt ? link->synthetic.plt->output : output_of(site->symbol),
      round->largest_alignment);
  int64_t distance = with_margin(as_signed(link, destination - place), margin);
  unsigned saved_in = target_register(site, LONG_SIZE);
  bool has_short_form = saved_in == RISCV_ZERO || (saved_in == RISCV_RA && !link->encoding.is_64);
  uint32_t operand = saved_in << RISCV_TARGET_SHIFT;
  if (round->may_compress && has_short_form && riscv_field_holds(RISCV_FIELD_SHORT_JUMP, distance))
    replace(round, site, CALL_SIZE, saved_in ? SHORT_JAL : SHORT_J, SHORT_SIZE, R_RISCV_RVC_JUMP);
  else if (riscv_field_holds(RISCV_FIELD_JUMP, distance))
    replace(round, site, CALL_SIZE, JAL | operand, LONG_SIZE, R_RISCV_JAL);
  else if (!is_position_independent(link) && !uses_plt &&
           fits_signed(as_signed(link, destination), RISCV_LOW_BITS))
    replace(round, site, CALL_SIZE, JALR | operand, LONG_SIZE, R_RISCV_LO12_I);
}

static bool is_laid_out_before(const struct link *link, const struct output_section *first,
                               const struct output_section *second) {
  size_t i = 0;
  while (i < link->outputs.count && link->outputs.items[i] != first &&
         link->outputs.items[i] != second)
    i++;
  return i < link->outputs.count && link->outputs.items[i] == first;
}

/* An address outside its symbol's section need not move with gp. GNU ld knows the size of an output
   section only once it has passed it, and an image is to have the same addresses. */
static bool is_inside_its_section(const struct round *round, const struct site *site) {
  const struct input_section *home = site->symbol->section;
  uint64_t offset = site->symbol->value + (uint64_t)site->addend;
  if (!home || !home->output)
    return false;
  if (home != &home->output->anchor)
    return home->form == FORM_MERGED || offset <= home->size;
  return !offset || (offset <= home->output->size &&
                     is_laid_out_before(round->link, home->output, site->section->output));
}

/* Whether a 12-bit offset from x0 or from gp reaches the destination. One upper part may serve
   several low parts, so all the rest of the object has to be in reach too. */
static bool is_near_a_base(const struct round *round, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  const struct symbol *pointer = round->global_pointer;
  uint64_t destination = site_destination(round->link, site);
  if (fits_signed(as_signed(round->link, destination), RISCV_LOW_BITS))
    return true;
  if (!pointer || symbol == pointer || !is_inside_its_section(round, site))
    return false;
  uint64_t rest = symbol->size - (uint64_t)site->addend;
  if (symbol_is_function(symbol) || rest > symbol->size)
    rest = 0;
  int64_t distance = as_signed(round->link, destination - symbol_address(pointer));
  uint64_t padding =
      padding_between(output_of(pointer), output_of(symbol), round->largest_alignment_near_gp);
  return fits_signed(with_margin(distance, padding + rest), RISCV_LOW_BITS);
}

/* Later layout may move data up by a page, and by another to align the end of RELRO. */
static bool fits_short_lui(const struct round *round, const struct site *site) {
  const struct link *link = round->link;
  int64_t upper = riscv_upper_part(as_signed(link, site_destination(link, site)));
  uint64_t slack = link->max_page_size * (link->settings->relro ? 2 : 1);
  unsigned target = target_register(site, 0);
  return round->may_compress && target != RISCV_ZERO && target != RISCV_SP && upper &&
         riscv_field_holds(RISCV_FIELD_SHORT_UPPER, upper) &&
         riscv_field_holds(RISCV_FIELD_SHORT_UPPER, (int64_t)((uint64_t)upper + slack));
}

/* Compilers let %lo(x+4) share the lui of %hi(x) if x is aligned enough. Where x has no size, that
   lui may be deleted although x+4 lies in the margin, and then the low part has to follow it. */
static bool may_have_lost_lui(const struct round *round, const struct site *low) {
  const struct input_section *home = low->symbol->section;
  if (low->type == R_RISCV_HI20 || !home || low->addend <= 0)
    return false;
  uint64_t excess = site_destination(round->link, low) % section_alignment(home);
  struct site upper = *low;
  upper.addend -= (int64_t)min_u64(excess, (uint64_t)low->addend);
  return is_near_a_base(round, &upper);
}

static void relax_absolute(const struct round *round, const struct site *site) {
  bool is_near = is_near_a_base(round, site) || may_have_lost_lui(round, site);
  if (is_near && site->type == R_RISCV_HI20)
    remove_instruction(round, site);
  else if (is_near)
    retype(round, site, site->type == R_RISCV_LO12_I ? R_RISCV_GPREL_I : R_RISCV_GPREL_S);
  else if (site->type == R_RISCV_HI20 && fits_short_lui(round, site))
    replace(round, site, LONG_SIZE, SHORT_LUI | target_register(site, 0) << RISCV_TARGET_SHIFT,
            SHORT_SIZE, R_RISCV_RVC_LUI);
}

/* Code and merged constants may move by more than the margin allows for. */
static bool can_lose_auipc(const struct round *round, const struct site *upper) {
  const struct input_section *home = upper->symbol->section;
  return !is_position_independent(round->link) && upper->type == R_RISCV_PCREL_HI20 &&
         allows_relaxation(upper->section, upper->index) &&
         !(home && home->flags & (SHF_MERGE | SHF_EXECINSTR)) && !is_pinned(upper->symbol) &&
         is_near_a_base(round, upper);
}

/* A low part names its auipc, so all of them must take over its symbol before any auipc goes. */
static void redirect_low_parts(const struct round *round) {
  const struct input_section *section = round->shrinkable->section;
  for (uint32_t i = 0, index; i < section->relocation_count; i++) {
    uint32_t type = relocation_of(section, i).type;
    if (type != R_RISCV_PCREL_LO12_I && type != R_RISCV_PCREL_LO12_S)
      continue;
    struct site low, upper;
    read_site(round->link, section, i, &low);
    if (!riscv_find_upper_part(&low, &index))
      continue;
    read_site(round->link, section, index, &upper);
    if (!can_lose_auipc(round, &upper))
      continue;
    uint32_t new_type = type == R_RISCV_PCREL_LO12_I ? R_RISCV_GPREL_I : R_RISCV_GPREL_S;
    int64_t addend = (int64_t)((uint64_t)upper.addend + (uint64_t)low.addend);
    rewrite_relocation(round->link, round->shrinkable, i,
                       (struct elf_relocation){low.offset, new_type,
                                               relocation_of(section, index).symbol, addend});
    VECTOR_PUSH(&round->shrinkable->relaxed, i);
  }
}

static void relax_auipc(const struct round *round, const struct site *site) {
  if (can_lose_auipc(round, site))
    remove_instruction(round, site);
}

static void relax_thread_local(const struct round *round, const struct site *site) {
  uint64_t offset = symbol_address(site->symbol) + (uint64_t)site->addend;
  if (!site->symbol->section ||
      riscv_upper_part((int64_t)(offset - round->link->addresses.thread_pointer)))
    return;
  if (site->type == R_RISCV_TPREL_HI20 || site->type == R_RISCV_TPREL_ADD)
    remove_instruction(round, site);
  else
    retype(round, site, site->type == R_RISCV_TPREL_LO12_I ? R_RISCV_TPREL_I : R_RISCV_TPREL_S);
}

/* In a program, the load and the call of a TLS descriptor have no job: see tls.c. */
static void relax_descriptor(const struct round *round, const struct site *site) {
  if (is_executable(round->link))
    remove_instruction(round, site);
}

typedef void relaxer(const struct round *round, const struct site *site);

static relaxer *const relaxers[] = {
    [R_RISCV_CALL] = relax_call,
    [R_RISCV_CALL_PLT] = relax_call,
    [R_RISCV_HI20] = relax_absolute,
    [R_RISCV_LO12_I] = relax_absolute,
    [R_RISCV_LO12_S] = relax_absolute,
    [R_RISCV_PCREL_HI20] = relax_auipc,
    [R_RISCV_TPREL_HI20] = relax_thread_local,
    [R_RISCV_TPREL_ADD] = relax_thread_local,
    [R_RISCV_TPREL_LO12_I] = relax_thread_local,
    [R_RISCV_TPREL_LO12_S] = relax_thread_local,
    [RISCV_TLSDESC_LOAD_LO12] = relax_descriptor,
    [RISCV_TLSDESC_CALL] = relax_descriptor,
};

static bool can_lose_any_auipc(const struct round *round) {
  const struct shrinkable *shrinkable = round->shrinkable;
  for (uint32_t i = 0; i < shrinkable->relaxable_count; i++) {
    if (relocation_of(shrinkable->section, shrinkable->relaxable[i]).type != R_RISCV_PCREL_HI20)
      continue;
    struct site upper;
    read_site(round->link, shrinkable->section, shrinkable->relaxable[i], &upper);
    if (can_lose_auipc(round, &upper))
      return true;
  }
  return false;
}

static void shorten_code(const struct round *round) {
  struct shrinkable *shrinkable = round->shrinkable;
  const struct input_section *section = shrinkable->section;
  if (shrinkable->is_exhausted)
    return;
  bool loses_auipc = can_lose_any_auipc(round);
  if (loses_auipc)
    redirect_low_parts(round);
  shrinkable->is_exhausted = true;
  for (uint32_t at = 0; at < shrinkable->relaxable_count; at++) {
    uint32_t i = shrinkable->relaxable[at];
    uint32_t type = relocation_of(section, i).type;
    if (type == R_RISCV_PCREL_HI20 && !loses_auipc) {
      shrinkable->is_exhausted &= is_position_independent(round->link);
      continue;
    }
    if (type >= COUNT_OF(relaxers) || !relaxers[type])
      continue;
    struct site site;
    read_site(round->link, section, i, &site);
    if (is_pinned(site.symbol))
      continue;
    relaxers[type](round, &site);
    shrinkable->is_exhausted &= relocation_of(section, i).type != type;
  }
}

/* R_RISCV_ALIGN's addend is the size of its padding. The alignment is the next power of two. */
static void trim_padding(const struct round *round) {
  struct shrinkable *shrinkable = round->shrinkable;
  const struct input_section *section = shrinkable->section;
  for (uint32_t i = 0; shrinkable->has_alignments && i < section->relocation_count; i++) {
    if (relocation_of(section, i).type != R_RISCV_ALIGN)
      continue;
    struct site site;
    read_site(round->link, section, i, &site);
    uint64_t present = (uint64_t)site.addend;
    if (!code_at(&site, 0, present))
      bad_relocation(round->link, section, i);
    uint64_t place = section_address(section) + site.offset - planned_saving(shrinkable);
    uint64_t needed = align_up(place, UINT64_C(1) << bit_width(present)) - place;
    if (needed > present && shrinkable->is_compressed) {
      /* The padding was written under `.option norvc`, for instructions of four bytes. */
      shrinkable->avoids_compression = relaxation.has_failed = true;
      return;
    }
    if (needed > present || !plan_cut(shrinkable, site.offset + needed, present - needed)) {
      report_site(round->link, &site, "has too little padding for its alignment");
      continue;
    }
    riscv_write_nops(shrinkable->code + site.offset, needed);
    retype(round, &site, R_RISCV_NONE);
  }
}

static void find_largest_alignments(struct round *round) {
  const struct link *link = round->link;
  uint64_t pointer = round->global_pointer ? symbol_address(round->global_pointer) : 0;
  for (size_t i = 0; i < link->outputs.count; i++) {
    const struct output_section *output = link->outputs.items[i];
    round->largest_alignment = max_u64(round->largest_alignment, output->alignment);
    if (fits_signed(as_signed(link, output->address - pointer), RISCV_LOW_BITS) ||
        fits_signed(as_signed(link, output->address + output->size - pointer), RISCV_LOW_BITS))
      round->largest_alignment_near_gp =
          max_u64(round->largest_alignment_near_gp, output->alignment);
  }
}

/* A section moves down as soon as it is done, as it does in GNU ld. That decides which calls at
   the very edge of their reach get the short form, and so keeps images the same. */
static bool run_round(struct link *link, void (*change)(const struct round *round)) {
  const struct shrinkable_list *list = &relaxation.sections;
  struct round round = {.link = link};
  round.global_pointer = riscv_leaves_gp_alone ? NULL : riscv_global_pointer(link);
  find_largest_alignments(&round);
  uint64_t saved_in_all = 0, saved = 0;
  for (size_t i = 0; i < list->count; i++) {
    struct input_section *section = list->items[i].section;
    round.shrinkable = &list->items[i];
    round.may_compress =
        section->file->elf.header.flags & EF_RISCV_RVC && !round.shrinkable->avoids_compression;
    change(&round);
    if (i && list->items[i - 1].section->output != section->output)
      saved = 0;
    saved = align_down(saved, section_alignment(section));
    section->offset -= saved;
    uint64_t saving = make_cuts(link, round.shrinkable);
    saved += saving;
    saved_in_all += saving;
  }
  return saved_in_all != 0;
}

static bool reaches(const struct link *link, const struct site *site,
                    const struct symbol *global_pointer) {
  uint64_t destination = site_destination(link, site);
  int64_t address = as_signed(link, destination);
  enum riscv_field field = link->machine->relocations[site->type].field;
  switch (site->type) {
  case R_RISCV_JAL:
  case R_RISCV_RVC_JUMP:
    return riscv_field_holds(
        field, as_signed(link, destination - section_address(site->section) - site->offset));
  case R_RISCV_GPREL_I:
  case R_RISCV_GPREL_S:
    return riscv_field_holds(field, address) ||
           (global_pointer &&
            riscv_field_holds(field,
                              as_signed(link, destination - symbol_address(global_pointer))));
  case R_RISCV_LO12_I:
  case R_RISCV_RVC_LUI:
    return riscv_field_holds(field, address);
  default:
    return true; /* Offsets in the TLS block do not depend on code. */
  }
}

static void pin_what_does_not_reach(struct link *link) {
  const struct symbol *global_pointer = riscv_leaves_gp_alone ? NULL : riscv_global_pointer(link);
  for (size_t i = 0; i < relaxation.sections.count; i++) {
    const struct shrinkable *shrinkable = &relaxation.sections.items[i];
    for (size_t j = 0; j < shrinkable->relaxed.count; j++) {
      struct site site;
      read_site(link, shrinkable->section, shrinkable->relaxed.items[j], &site);
      if (!reaches(link, &site, global_pointer))
        pin(link, site.symbol);
    }
  }
}

bool riscv_relax(struct link *link) {
  if (relaxation.phase == PHASE_START) {
    find_shrinkables(link, &relaxation.sections);
    relaxation.phase = PHASE_SHORTEN;
  }
  if (relaxation.phase == PHASE_SHORTEN) {
    if (link->settings->relaxes && relaxation.failed_attempts < ATTEMPT_LIMIT &&
        run_round(link, shorten_code))
      return true;
    relaxation.phase = PHASE_CHECK;
    if (run_round(link, trim_padding))
      return true;
  }
  /* Each later call checks again, since the linker's own tables may still change size. */
  pin_what_does_not_reach(link);
  if (!relaxation.has_failed)
    return false;
  restore_shrinkables(link, &relaxation.sections);
  relaxation.phase = PHASE_SHORTEN;
  relaxation.has_failed = false;
  relaxation.failed_attempts++;
  return true;
}

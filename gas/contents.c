/* A section's final bytes: the fixed bytes of each fragment, and its tail. */
#include "gas/layout.h"
#include "gas/messages.h"

#ifdef FUZZING
/* `.align 31` rightly takes gigabytes, which the fuzzer would report as a fault. */
#define STORED_SIZE_LIMIT (UINT64_C(1) << 26)
#else
#define STORED_SIZE_LIMIT (UINT64_C(1) << 32)
#endif

/* AT is zeroed. What is less than a whole pattern comes first, and stays zero. */
static void write_pattern(const struct assembler *as, const struct fragment *fragment,
                          uint8_t *at) {
  unsigned step = fragment->pattern_size;
  if (!fragment->pattern)
    return;
  if (step == 1) {
    memset(at, (uint8_t)fragment->pattern, fragment->tail_size);
    return;
  }
  for (uint64_t done = fragment->tail_size % step; done < fragment->tail_size; done += step)
    store_uint(at + done, fragment->pattern, step, as->machine->encoding.big_endian);
}

/* Layout may have left more room than the number needs. */
static void write_leb(struct assembler *as, struct fragment *fragment, uint8_t *at) {
  enum { MORE = 0x80, GROUP_BITS = 7 };
  uint64_t number = fragment->pattern;
  bool is_negative = fragment->kind == TAIL_SLEB && (int64_t)number < 0;
  for (uint64_t i = 0; i < fragment->tail_size; i++) {
    at[i] = (uint8_t)(number % MORE | (i + 1 < fragment->tail_size ? MORE : 0));
    number = is_negative ? ~(~number >> GROUP_BITS) : number >> GROUP_BITS;
  }
  if (as->target->relocate_leb)
    as->target->relocate_leb(as, fragment);
}

static void write_tail(struct assembler *as, struct fragment *fragment, uint8_t *at) {
  if (fragment->kind == TAIL_BRANCH)
    as->target->write_branch(as, fragment, at);
  else if (fragment->kind == TAIL_ULEB || fragment->kind == TAIL_SLEB)
    write_leb(as, fragment, at);
  else if (fragment->pattern_size)
    write_pattern(as, fragment, at);
  else
    as->target->write_nops(as, fragment, at, fragment->tail_size);
}

static void write_subsection(struct assembler *as, const struct subsection *part,
                             uint8_t *contents) {
  for (struct fragment *fragment = part->first;; fragment = fragment->next) {
    if (fragment->fixed_size)
      memcpy(contents + fragment->address, part->bytes.data + fragment->start,
             fragment->fixed_size);
    if (fragment == part->last)
      return;
    if (fragment->tail_size)
      write_tail(as, fragment, contents + tail_address(fragment));
  }
}

static bool is_all_zeros(const struct subsection *part) {
  for (size_t i = 0; i < part->bytes.size; i++)
    if (part->bytes.data[i])
      return false;
  for (const struct fragment *fragment = part->first; fragment != part->last;
       fragment = fragment->next)
    if (fragment->kind == TAIL_BRANCH)
      return false;
  return true;
}

static void check_no_contents(struct assembler *as, const struct section *section) {
  bool is_empty = !section->first_fixup;
  for (const struct subsection *part = section->subsections; part; part = part->next)
    is_empty = is_empty && is_all_zeros(part);
  if (!is_empty)
    error_at(as, section->first_fixup ? section->first_fixup->location : section->location,
             "attempt to store non-zero value in section `%.*s'",
             STRING_ARGUMENTS(section->identity.name));
}

static void fill_section(struct assembler *as, struct section *section) {
  const struct subsection *first = section->subsections;
  if (!first->next && first->first == first->last) {
    section->contents = first->bytes.data;
    return;
  }
  section->contents = arena_allocate(&as->arena, section->size);
  for (const struct subsection *part = first; part; part = part->next)
    write_subsection(as, part, section->contents);
}

void fill_sections(struct assembler *as) {
  uint64_t room = STORED_SIZE_LIMIT;
  for (size_t i = 0; i < as->sections.all.count; i++) {
    struct section *section = as->sections.all.items[i];
    section_append_to(as, section);
    as->fragment->fixed_size = (uint32_t)as->subsection->bytes.size - as->fragment->start;
    section->size = tail_address(as->fragment);
    if (section->type == SHT_NOBITS) {
      check_no_contents(as, section);
    } else if (section->size > room) {
      error_at(as, section->location, "section `%.*s' takes the object past the limit of 4 GiB",
               STRING_ARGUMENTS(section->identity.name));
    } else {
      room -= section->size;
      fill_section(as, section);
    }
  }
  check_no_contents(as, as->sections.absolute);
}

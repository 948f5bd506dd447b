/* Preparing bytes for memory chips: byte order, interleaving, and the filling of gaps. */
#include "binutils/edit/edit.h"

#include "support/bits.h"
#include "support/sort.h"

#include <inttypes.h>

enum { FILLING_SIZE = 8192 };

/* A gap beyond this comes of a section at a stray address. */
#define LARGEST_GAP (UINT64_C(1) << 32)

static bool reverse_bytes(const struct edit *edit, struct image_section *section) {
  uint64_t unit = edit->settings->reversed_size;
  if (section->size % unit)
    return FAIL(edit->error, "cannot reverse bytes: the size of '%s' is not a multiple of %" PRIu64,
                section->name, unit);
  if (!section->data)
    return true;
  uint8_t *reversed = arena_allocate(edit->arena, section->size);
  for (uint64_t start = 0; start < section->size; start += unit)
    for (uint64_t i = 0; i < unit; i++)
      reversed[start + i] = section->data[start + unit - 1 - i];
  section->data = reversed;
  return true;
}

/* How many of the bus's bytes below ADDRESS lie in the chip, which is that address in the chip. */
static uint64_t address_in_chip(const struct edit_settings *settings, uint64_t address) {
  uint64_t phase = address % settings->interleave;
  uint64_t into_lane = phase - min_u64(phase, settings->interleave_start);
  return address / settings->interleave * settings->interleave_width +
         min_u64(into_lane, settings->interleave_width);
}

/* Keeps the bytes that one of several chips on a wide bus holds. Their addresses decide which. */
static void interleave(const struct edit *edit, struct image_section *section) {
  const struct edit_settings *settings = edit->settings;
  uint64_t phase = section->load_address % settings->interleave;
  uint64_t size =
      address_in_chip(settings, phase + section->size) - address_in_chip(settings, phase);
  uint8_t *kept = section->data ? arena_allocate(edit->arena, size) : NULL;
  for (uint64_t from = 0, to = 0; kept && from < section->size; from++) {
    if (phase - settings->interleave_start < settings->interleave_width)
      kept[to++] = section->data[from];
    phase = phase + 1 == settings->interleave ? 0 : phase + 1;
  }
  set_section_contents(section, (struct span){kept, size});
  section->load_address = address_in_chip(settings, section->load_address);
}

bool rearrange_bytes(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  if (!settings->reversed_size && !settings->interleave)
    return true;
  for (size_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    if (section->is_removed || !image_section_has_contents(section) || section->type == SHT_GROUP ||
        (edit->output_format.raw && !is_loaded_section(section)))
      continue;
    if (settings->reversed_size && !reverse_bytes(edit, section))
      return false;
    if (settings->interleave)
      interleave(edit, section);
  }
  return true;
}

/* Makes the section reach to the load address END, if it does not yet. */
static bool extend(const struct edit *edit, struct image_section *section, uint64_t end,
                   const uint8_t *filling) {
  if (end <= section->load_address + section->size)
    return true;
  uint64_t gap = end - section->load_address - section->size;
  if (gap > LARGEST_GAP)
    return FAIL(edit->error, "the gap after section '%s' exceeds the limit of 4 GiB",
                section->name);
  size_t count = 1 + (gap + FILLING_SIZE - 1) / FILLING_SIZE;
  struct span *pieces = ARENA_ARRAY(edit->arena, struct span, count);
  pieces[0] = contents_of_section(section);
  for (size_t i = 1; i < count; i++)
    pieces[i] = (struct span){filling, min_u64(gap - (i - 1) * FILLING_SIZE, FILLING_SIZE)};
  section->pieces = pieces;
  section->piece_count = count;
  section->size += gap;
  return true;
}

bool fill_gaps(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  if (!settings->fills_gaps && !settings->pads)
    return true;
  struct image_section *sections = edit->image.sections.items;
  struct sort_key *order = ARENA_ARRAY(edit->arena, struct sort_key, edit->image.sections.count);
  size_t count = 0;
  for (size_t i = 1; i < edit->image.sections.count; i++)
    if (is_loaded_section(&sections[i]) && sections[i].size)
      order[count++] = (struct sort_key){sections[i].load_address, i};
  sort_keys(order, count);

  uint8_t byte = (uint8_t)settings->gap_byte;
  const uint8_t *filling = /* Null stands for zeros, which can be a hole. */
      byte ? memset(arena_allocate(edit->arena, FILLING_SIZE), byte, FILLING_SIZE) : NULL;
  for (size_t i = 1; settings->fills_gaps && i < count; i++)
    if (!extend(edit, &sections[order[i - 1].item], order[i].key, filling))
      return false;
  return !settings->pads || count == 0 ||
         extend(edit, &sections[order[count - 1].item], settings->pad_address, filling);
}

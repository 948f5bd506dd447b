#include "ld/output/render.h"

#include "ld/relocate/relocate.h"
#include "support/memory.h"

static bool is_zeros(const struct input_section *section) {
  return !section->size || (section->form == FORM_PLAIN && !section->data);
}

static void end_part(struct part_list *parts, struct part *part, size_t member, uint64_t end,
                     uint64_t next_start) {
  part->end_member = member;
  part->end = end;
  if (part->end > part->start)
    VECTOR_PUSH(parts, *part);
  *part = (struct part){part->output, member, member, next_start, next_start};
}

void cut_into_parts(const struct output_section *output, struct part_list *parts) {
  if (output->type == SHT_NOBITS)
    return;
  struct part part = {.output = output};
  uint64_t filled = 0;
  for (size_t i = 0; i <= output->members.count; i++) {
    const struct input_section *member =
        i < output->members.count ? output->members.items[i] : NULL;
    if (member && is_zeros(member))
      continue;
    uint64_t offset = member ? member->offset : output->size;
    if (offset - filled > PART_SIZE && !output->fills.count)
      end_part(parts, &part, i, filled, offset);
    else if (!member || offset + member->size - part.start > PART_SIZE)
      end_part(parts, &part, i, offset, offset);
    filled = member ? offset + member->size : offset;
  }
}

/* The pattern that holds at OFFSET, or null. Lowers END to where the next takes over. */
static const struct fill *fill_at(const struct output_section *output, uint64_t offset,
                                  uint64_t *end) {
  const struct fill_change *changes = output->fills.items;
  size_t next = 0;
  for (size_t high = output->fills.count; next < high;) {
    size_t middle = next + (high - next) / 2;
    if (changes[middle].offset > offset)
      high = middle;
    else
      next = middle + 1;
  }
  if (next < output->fills.count)
    *end = min_u64(*end, changes[next].offset);
  return next ? changes[next - 1].fill : NULL;
}

/* A pattern starts afresh in each gap. */
static void fill_gap(const struct link *link, const struct output_section *output, uint64_t start,
                     uint64_t end, uint8_t *out) {
  while (start < end) {
    uint64_t stop = end;
    const struct fill *fill = fill_at(output, start, &stop);
    size_t size = stop - start;
    if (fill && fill->size) {
      for (size_t i = 0; i < size; i++)
        out[i] = fill->bytes[i % fill->size];
    } else if (output->traits & TRAIT_CODE && link->target->fill_code) {
      link->target->fill_code(out, size);
    } else {
      memset(out, 0, size);
    }
    out += size;
    start = stop;
  }
}

void render_part(struct link *link, const struct part *part, uint8_t *out) {
  struct input_section *const *members = part->output->members.items;
  uint64_t done = part->start;
  for (size_t i = part->first_member; i < part->end_member; i++) {
    const struct input_section *member = members[i];
    if (member->offset + member->size > part->end || (!member->size && member->offset <= done))
      continue;
    if (i + 2 < part->end_member) {
      PREFETCH(members[i + 2]);
      PREFETCH(members[i + 1]->data);
      PREFETCH(members[i + 1]->relocations);
    }
    if (member->offset > done)
      fill_gap(link, part->output, done, member->offset, out + (done - part->start));
    if (member->size)
      write_section(link, member, out + (member->offset - part->start));
    done = member->offset + member->size;
  }
  fill_gap(link, part->output, done, part->end, out + (done - part->start));
}

struct rendering {
  struct link *link;
  struct part_list parts;
  uint8_t *bytes;
};

static void render_in_place(void *context, size_t index) {
  const struct rendering *rendering = context;
  const struct part *part = &rendering->parts.items[index];
  render_part(rendering->link, part, rendering->bytes + part->start);
}

uint8_t *render_output(struct link *link, const struct output_section *output) {
  struct rendering rendering = {.link = link, .bytes = allocate_pages(output->size)};
  cut_into_parts(output, &rendering.parts);
  parallel_for(rendering.parts.count, render_in_place, &rendering);
  VECTOR_RELEASE(&rendering.parts);
  return rendering.bytes;
}

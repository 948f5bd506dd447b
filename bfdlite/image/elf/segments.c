/* Mending a linked file's segments after its sections were removed, moved, resized or emptied.

   Each old segment becomes one or more parts, which know their sections. The loadable parts get
   their file offsets first, and so do their sections. Other parts then follow their sections. */
#include "bfdlite/image/elf/load.h"

#include "bfdlite/elf/section_places.h"
#include "support/bits.h"
#include "support/sort.h"

#include <inttypes.h>

/* A stated alignment beyond this cannot be meant for the file. */
enum { LARGEST_SEGMENT_ALIGNMENT = 1 << 28, USUAL_PAGE_SIZE = 4096 };

/* More new padding than this comes of a stray address, and would only fill the disk. */
enum { MOST_PADDING = 1 << 30 };

/* A section that a segment held. */
struct member {
  struct image_section *section;
  struct elf_section old;
};

struct member_list VECTOR(struct member);

struct part {
  struct elf_segment segment, old;
  size_t first_member, member_count; /* Those that are left, by address. */
  bool is_intact;                    /* Its sections have at most moved, all by one distance. */
  bool holds_table;                  /* It maps the segment table. */
};

struct part_list VECTOR(struct part);

struct fitting {
  struct image *image;
  const struct elf_file *file;
  struct section_places places;
  struct section_keys unloaded; /* By offset, the sections that no loader needs. */
  struct member_list members;
  struct part_list parts;
  struct section_keys loadable; /* The PT_LOAD parts, by their old offsets. */
  bool is_for_loader;           /* A program or a library, and not firmware. */
  bool moves_table;             /* The segment table has outgrown its place, and goes last. */
  uint64_t table_end, end;      /* Of the segment table, and of all that is placed so far. */
  struct error *error;
};

static struct member *members_of(const struct fitting *fitting, const struct part *part) {
  return &fitting->members.items[part->first_member];
}

static uint64_t distance_moved(const struct member *member) {
  return member->section->address - member->old.address;
}

static uint64_t load_distance_moved(const struct member *member) {
  return member->section->load_address - member->section->stored_load_address;
}

static bool moved_alike(const struct member *a, const struct member *b) {
  return distance_moved(a) == distance_moved(b) && load_distance_moved(a) == load_distance_moved(b);
}

static bool is_tbss(uint32_t type, uint64_t flags) { return type == SHT_NOBITS && flags & SHF_TLS; }

/* What takes no room in a loadable segment still needs an offset, so it counts as held. */
static bool holds(const struct elf_segment *segment, const struct elf_section *section) {
  if (segment->type == PT_LOAD && section->flags & SHF_ALLOC &&
      (section->size == 0 || is_tbss(section->type, section->flags)))
    return section->address - segment->address <= segment->memory_size;
  return (segment->memory_size || segment->file_size) && section->type != SHT_NULL &&
         elf_segment_holds_section(segment, section);
}

static int compare_members(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct member *)a)->old.address,
                     ((const struct member *)b)->old.address);
}

static struct part find_members(struct fitting *fitting, const struct elf_segment *old) {
  const struct elf_file *file = fitting->file;
  struct part part = {.segment = *old, .old = *old, .first_member = fitting->members.count};
  part.is_intact = !old->file_size || span_holds(file->bytes, old->offset, old->file_size);
  part.holds_table =
      old->type == PT_LOAD && file->header.segments_offset - old->offset < old->file_size;
  section_places_find(&fitting->places, old);
  for (size_t i = 0; i < fitting->places.found.count; i++) {
    uint32_t index = (uint32_t)fitting->places.found.items[i].item;
    struct member member = {&fitting->image->sections.items[index], elf_section_at(file, index)};
    if (!holds(old, &member.old))
      continue;
    const struct image_section *section = member.section;
    if (section->is_removed || (member.old.flags & ~section->flags & SHF_ALLOC)) {
      part.is_intact &= member.old.size == 0;
      continue;
    }
    VECTOR_PUSH(&fitting->members, member);
    part.member_count++;
    part.is_intact &= section->size == member.old.size &&
                      (section->type == SHT_NOBITS) == (member.old.type == SHT_NOBITS) &&
                      moved_alike(&member, members_of(fitting, &part));
  }
  sort_stable(members_of(fitting, &part), part.member_count, sizeof(struct member), compare_members,
              NULL);
  return part;
}

/* Sets the sizes, for a segment that starts at or before its sections. */
static void measure(const struct fitting *fitting, struct part *part) {
  struct elf_segment *segment = &part->segment;
  segment->file_size = segment->memory_size = 0;
  for (size_t i = 0; i < part->member_count; i++) {
    const struct image_section *section = members_of(fitting, part)[i].section;
    if (segment->type != PT_TLS && is_tbss(section->type, section->flags))
      continue;
    uint64_t end = section->address + section->size - segment->address;
    segment->memory_size = max_u64(segment->memory_size, end);
    if (image_section_has_contents(section) && section->size)
      segment->file_size = max_u64(segment->file_size, end);
  }
}

/* Gives a part its addresses and sizes. */
static void cover_members(const struct fitting *fitting, struct part *part) {
  const struct member *first = members_of(fitting, part);
  struct elf_segment *segment = &part->segment;
  if (part->member_count && (part->is_intact || part->holds_table)) {
    segment->address = part->old.address + distance_moved(first);
    segment->load_address = part->old.load_address + load_distance_moved(first);
  } else if (part->member_count) {
    segment->address = first->section->address;
    segment->load_address = first->section->load_address;
  }
  if (!part->is_intact)
    measure(fitting, part);
  /* This one may end inside a section, or in the padding after one. */
  if (segment->type == PT_GNU_RELRO && part->member_count && !part->is_intact) {
    segment->memory_size =
        part->old.address + part->old.memory_size + distance_moved(first) - segment->address;
    segment->file_size = min_u64(segment->file_size, segment->memory_size);
  }
}

/* A change in the load address of .bss alone does not split a segment. If .bss had a segment of its
   own that started inside a page, a loader would clear what comes before it in that page. */
static bool stay_together(const struct fitting *fitting, const struct member *first,
                          const struct member *member) {
  return moved_alike(member, first) ||
         (fitting->is_for_loader && !image_section_has_contents(member->section) &&
          distance_moved(member) == distance_moved(first));
}

static void add_parts(struct fitting *fitting, const struct elf_segment *old) {
  struct part part = find_members(fitting, old);
  size_t end = part.first_member + part.member_count;
  const struct member *members = fitting->members.items;
  for (size_t i = part.first_member + 1; old->type == PT_LOAD && i < end; i++) {
    if (stay_together(fitting, &members[part.first_member], &members[i]))
      continue;
    part.member_count = i - part.first_member;
    VECTOR_PUSH(&fitting->parts, part);
    part.first_member = i;
    part.holds_table = false;
  }
  part.member_count = end - part.first_member;
  if (old->type != PT_GNU_RELRO || part.member_count || part.is_intact)
    VECTOR_PUSH(&fitting->parts, part);
}

/* Whether the segment table, which may have grown, still fits in the segment that maps it. */
static bool has_room_for_table(const struct fitting *fitting, const struct part *part) {
  uint64_t start = fitting->image->header.segments_offset;
  for (size_t i = 0; i < part->member_count; i++) {
    const struct member *member = &members_of(fitting, part)[i];
    uint64_t lead = member->old.address - part->old.address;
    uint64_t offset = part->old.offset + lead;
    if (member->section->address < lead || (member->section->size && offset < fitting->table_end &&
                                            offset + member->section->size > start))
      return false;
  }
  return true;
}

/* Whether an old file offset lies beyond a section that no loader needs. */
static bool follows_unloaded_section(const struct fitting *fitting, uint64_t offset) {
  return count_keys_below(fitting->unloaded.items, fitting->unloaded.count, fitting->end) <
         count_keys_below(fitting->unloaded.items, fitting->unloaded.count, offset);
}

static uint64_t mapping_alignment(const struct elf_segment *segment) {
  uint64_t alignment = segment->alignment ? segment->alignment : 1;
  return is_power_of_two(alignment) && alignment <= LARGEST_SEGMENT_ALIGNMENT ? alignment
                                                                              : USUAL_PAGE_SIZE;
}

/* The first free offset at which the part can be mapped. */
static uint64_t next_offset(const struct fitting *fitting, const struct elf_segment *segment) {
  uint64_t alignment = mapping_alignment(segment);
  if (segment->file_size == 0)
    return segment->address & (alignment - 1);
  return fitting->end + ((segment->address - fitting->end) & (alignment - 1));
}

static bool place_members(const struct fitting *fitting, const struct part *part) {
  const struct elf_segment *segment = &part->segment;
  uint64_t filled = 0;
  for (size_t i = 0; i < part->member_count; i++) {
    const struct member *member = &members_of(fitting, part)[i];
    struct image_section *section = member->section;
    uint64_t lead = section->address - segment->address;
    bool takes_room = image_section_has_contents(section) && section->size;
    if (takes_room && lead < filled && !part->is_intact)
      return FAIL(fitting->error, "section '%s' at %#" PRIx64 " overlaps the one before it",
                  section->name, section->address);
    filled = takes_room ? lead + section->size : filled;
    section->is_placed = true;
    /* GNU ld gives an empty section that ends a segment the offset zero. */
    bool keeps_place = part->is_intact && member->old.offset >= part->old.offset;
    section->offset = segment->offset + (keeps_place ? member->old.offset - part->old.offset
                                                     : min_u64(lead, segment->file_size));
  }
  return true;
}

static bool place_loadable_parts(struct fitting *fitting) {
  bool keeps_offsets = fitting->end <= fitting->file->header.segments_offset +
                                           fitting->file->segment_count *
                                               elf_segment_entry_size(fitting->file->encoding);
  for (size_t i = 0; i < fitting->loadable.count; i++) {
    struct part *part = &fitting->parts.items[fitting->loadable.items[i].item];
    struct elf_segment *segment = &part->segment;
    keeps_offsets &= part->is_intact && segment->address == part->old.address &&
                     (part->holds_table || !follows_unloaded_section(fitting, segment->offset));
    if (part->holds_table) {
      segment->file_size = max_u64(segment->file_size, fitting->table_end - segment->offset);
      segment->memory_size = max_u64(segment->memory_size, segment->file_size);
    } else if (!keeps_offsets) {
      segment->offset = next_offset(fitting, segment);
    }
    if (part->holds_table && segment->offset && segment->offset < fitting->end && !keeps_offsets &&
        i > 0)
      return FAIL(fitting->error, "the sections no longer fit ahead of the segment table");
    if (segment->file_size)
      fitting->end = max_u64(fitting->end, segment->offset + segment->file_size);
    if (!place_members(fitting, part))
      return false;
  }
  return true;
}

static bool place_loadable(struct fitting *fitting) {
  for (size_t i = 0; i < fitting->places.by_offset.count; i++) {
    struct sort_key place = fitting->places.by_offset.items[i];
    struct elf_section section = elf_section_at(fitting->file, (uint32_t)place.item);
    if (!(section.flags & SHF_ALLOC) && section.size)
      VECTOR_PUSH(&fitting->unloaded, place);
  }
  for (size_t i = 0; i < fitting->parts.count; i++)
    if (fitting->parts.items[i].old.type == PT_LOAD)
      VECTOR_PUSH(&fitting->loadable, (struct sort_key){fitting->parts.items[i].old.offset, i});
  sort_keys(fitting->loadable.items, fitting->loadable.count);
  return place_loadable_parts(fitting);
}

/* A part with no sections, such as PT_PHDR, goes along with the loadable one around it. */
static void follow_loadable(const struct fitting *fitting, struct part *part) {
  const struct section_keys *loadable = &fitting->loadable;
  size_t count = count_keys_below(loadable->items, loadable->count, part->old.offset + 1);
  if (count == 0 || part->segment.file_size == 0)
    return;
  for (size_t i =
           count_keys_below(loadable->items, loadable->count, loadable->items[count - 1].key);
       i < count; i++) {
    const struct part *around = &fitting->parts.items[loadable->items[i].item];
    if (part->old.offset - around->old.offset >= around->old.file_size)
      continue;
    part->segment.offset += around->segment.offset - around->old.offset;
    part->segment.address += around->segment.address - around->old.address;
    part->segment.load_address += around->segment.load_address - around->old.load_address;
    return;
  }
}

/* Sections that are not loaded, such as a machine's attributes, may have a segment too. */
static void follow_members(struct fitting *fitting, struct part *part) {
  const struct member *members = members_of(fitting, part);
  for (size_t i = 0; i < part->member_count; i++) {
    struct image_section *section = members[i].section;
    if (section->is_placed)
      continue;
    section->is_placed = true;
    section->offset = align_up(fitting->end, min_u64(section->alignment, USUAL_PAGE_SIZE));
    fitting->end = section->offset + (image_section_has_contents(section) ? section->size : 0);
  }
  part->segment.offset = members->section->offset;
  if (part->is_intact)
    part->segment.offset -= members->old.offset - part->old.offset;
}

static bool is_table_crowded(const struct fitting *fitting) {
  for (size_t i = 0; i < fitting->parts.count; i++)
    if (fitting->parts.items[i].holds_table &&
        !has_room_for_table(fitting, &fitting->parts.items[i]))
      return true;
  return false;
}

/* Returns whether a loadable segment maps the table. Firmware does without if there is no room. */
static bool place_table(struct fitting *fitting) {
  struct image *image = fitting->image;
  size_t size = fitting->parts.count * elf_segment_entry_size(image->encoding);
  size_t header_size = elf_header_size(image->encoding);
  if (image->header.segments_offset <= max_u64(header_size, fitting->file->header.header_size))
    image->header.segments_offset = header_size;
  fitting->table_end = image->header.segments_offset + size;
  fitting->moves_table = fitting->is_for_loader && is_table_crowded(fitting);
  if (fitting->moves_table) {
    size = 0;
    fitting->table_end = image->header.segments_offset;
  }
  bool is_mapped = false;
  for (size_t i = 0; i < fitting->parts.count; i++) {
    struct part *part = &fitting->parts.items[i];
    if (part->holds_table && !has_room_for_table(fitting, part))
      part->holds_table = part->is_intact = false;
    is_mapped |= part->holds_table;
  }
  if (!is_mapped) {
    image->header.segments_offset = header_size;
    fitting->table_end = header_size + size;
  }
  fitting->end = image->header.segments_offset == header_size ? fitting->table_end : header_size;
  return is_mapped || fitting->moves_table;
}

/* Adds a segment above all others, for the table alone. Linux before 5.18 looks for the table as
   if it were in the first segment, so the offset suits that unless it needs huge padding. */
static struct elf_segment move_table(struct fitting *fitting) {
  struct image *image = fitting->image;
  uint64_t top = 0;
  uint64_t page_size = USUAL_PAGE_SIZE;
  for (size_t i = 0; i < fitting->loadable.count; i++) {
    const struct elf_segment *load = &fitting->parts.items[fitting->loadable.items[i].item].segment;
    top = max_u64(top, load->address + load->memory_size);
    page_size = max_u64(page_size, mapping_alignment(load));
  }
  const struct elf_segment *first = &fitting->parts.items[fitting->loadable.items->item].segment;
  uint64_t base = align_down(first->address - first->offset, page_size);
  uint64_t end = align_up(fitting->end, page_size);
  uint64_t address = max_u64(align_up(top, page_size), base + end);
  uint64_t size = (image->segments.count + 1) * elf_segment_entry_size(image->encoding);
  struct elf_segment table = {
      .type = PT_LOAD,
      .flags = PF_R,
      .offset = address - base - end <= MOST_PADDING / 2 ? address - base : end,
      .address = address,
      .load_address = address,
      .file_size = size,
      .memory_size = size,
      .alignment = page_size,
  };
  image->header.segments_offset = table.offset;
  fitting->table_end = table.offset + size;
  VECTOR_PUSH(&image->segments, table);
  return table;
}

/* AROUND is a segment that lies in memory as the table does. */
static void describe_table(const struct fitting *fitting, const struct elf_segment *around,
                           struct elf_segment *segment) {
  uint64_t offset = fitting->image->header.segments_offset;
  segment->address = around->address + offset - around->offset;
  segment->load_address = around->load_address + offset - around->offset;
  segment->offset = offset;
  segment->file_size = segment->memory_size = fitting->table_end - offset;
}

static void finish_table(struct fitting *fitting) {
  struct image_segment_list *segments = &fitting->image->segments;
  struct elf_segment moved = fitting->moves_table ? move_table(fitting) : (struct elf_segment){0};
  for (size_t i = 0; i < segments->count; i++) {
    struct elf_segment *segment = &segments->items[i];
    if (segment->type == PT_PHDR)
      describe_table(fitting, fitting->moves_table ? &moved : segment, segment);
  }
}

/* A loader needs the loadable segments in the order of their addresses. */
static void sort_loadable(struct image_segment_list *segments) {
  struct section_keys order = {0};
  struct image_segment_list loads = {0};
  for (size_t i = 0; i < segments->count; i++) {
    if (segments->items[i].type == PT_LOAD) {
      VECTOR_PUSH(&order, (struct sort_key){segments->items[i].address, loads.count});
      VECTOR_PUSH(&loads, segments->items[i]);
    }
  }
  sort_keys(order.items, order.count);
  for (size_t i = 0, rank = 0; rank < order.count; i++)
    if (segments->items[i].type == PT_LOAD)
      segments->items[i] = loads.items[order.items[rank++].item];
  VECTOR_RELEASE(&order);
  VECTOR_RELEASE(&loads);
}

/* These segments are for a loader or a C library, which finds them by the table in memory. */
static bool is_for_loader(const struct image_segment_list *segments) {
  for (size_t i = 0; i < segments->count; i++) {
    uint32_t type = segments->items[i].type;
    if (type == PT_INTERP || type == PT_DYNAMIC || type == PT_GNU_RELRO || type == PT_GNU_EH_FRAME)
      return true;
  }
  return false;
}

static bool fit(struct fitting *fitting) {
  struct image_segment_list *segments = &fitting->image->segments;
  fitting->is_for_loader = is_for_loader(segments);
  VECTOR_RESERVE(&fitting->members, fitting->file->section_count + 1);
  for (size_t i = 0; i < segments->count; i++)
    add_parts(fitting, &segments->items[i]);
  bool table_is_mapped = place_table(fitting);
  for (size_t i = 0; i < fitting->parts.count; i++)
    cover_members(fitting, &fitting->parts.items[i]);
  if (!place_loadable(fitting))
    return false;

  bool has_moved = false;
  segments->count = 0;
  for (size_t i = 0; i < fitting->parts.count; i++) {
    struct part *part = &fitting->parts.items[i];
    if (part->old.type != PT_LOAD && part->member_count)
      follow_members(fitting, part);
    else if (part->old.type != PT_LOAD)
      follow_loadable(fitting, part);
    if (part->old.type != PT_PHDR || table_is_mapped)
      VECTOR_PUSH(segments, part->segment);
    has_moved |= part->segment.address != part->old.address;
  }
  finish_table(fitting);
  if (has_moved && fitting->is_for_loader)
    sort_loadable(segments);
  return true;
}

static bool ends_within(uint64_t offset, uint64_t size, uint64_t limit) {
  return size == 0 || (offset <= limit && size <= limit - offset);
}

static bool check_padding(const struct image *image, const struct elf_file *file,
                          struct error *error) {
  const struct image_section_list *sections = &image->sections;
  uint64_t limit = file->bytes.size + MOST_PADDING;
  for (size_t i = 1; i < sections->count; i++)
    if (image_section_has_contents(&sections->items[i]))
      limit += sections->items[i].size;
  bool fits = true;
  for (size_t i = 1; i < sections->count; i++) {
    const struct image_section *section = &sections->items[i];
    if (section->is_placed && image_section_has_contents(section))
      fits &= ends_within(section->offset, section->size, limit);
  }
  for (size_t i = 0; i < image->segments.count; i++)
    fits &= ends_within(image->segments.items[i].offset, image->segments.items[i].file_size, limit);
  return fits || FAIL(error, "the gaps in the segments exceed the limit of 1 GiB");
}

bool image_fit_segments(struct image *image, const struct elf_file *file, struct error *error) {
  if (image->segments.count == 0)
    return true;
  struct fitting fitting = {
      .image = image, .file = file, .places = section_places_of(file), .error = error};
  bool fitted = fit(&fitting) && check_padding(image, file, error);
  section_places_release(&fitting.places);
  VECTOR_RELEASE(&fitting.unloaded);
  VECTOR_RELEASE(&fitting.loadable);
  VECTOR_RELEASE(&fitting.members);
  VECTOR_RELEASE(&fitting.parts);
  return fitted;
}

/* The unwind record of the PLT, and .eh_frame_hdr, in which the unwinder searches for a record. */
#include "ld/elf/parts.h"
#include "ld/relocate/address.h"
#include "ld/relocate/site.h"
#include "support/memory.h"
#include "support/sort.h"

enum { FIELD_SIZE = 4, INDEX_VERSION = 1, INDEX_START_SIZE = 8, INDEX_ENTRY_SIZE = 8 };

/* How the index's fields are encoded. */
enum { UNSIGNED_4 = 0x03, SIGNED_4 = 0x0b, FROM_PLACE = 0x10, FROM_INDEX = 0x30, OMITTED = 0xff };

/* An FDE has its length, the pointer to its CIE, the code's address and size, and one byte that
   says that no extra data follows. */
enum { FDE_SIZE_OFFSET = FRAME_CODE_OFFSET + FIELD_SIZE, FDE_PROGRAM_OFFSET = 17 };

static uint64_t common_record_size(const struct link *link) {
  return align_up(FRAME_CODE_OFFSET + link->target->frame_prologue.size, link->word_size);
}

static const struct output_section *indexed_output(const struct link *link) {
  for (size_t i = 0; i < link->script.outputs.count; i++)
    if (link->script.outputs.items[i]->has_frames)
      return link->script.outputs.items[i];
  return section_is_used(link->synthetic.plt_frames) ? link->synthetic.plt_frames->output : NULL;
}

static size_t indexed_count(const struct link *link) {
  return link->frames.count + section_is_used(link->synthetic.plt_frames);
}

void size_unwind_tables(struct link *link) {
  struct synthetic_sections *made = &link->synthetic;
  if (made->plt_frames && made->plt->size)
    made->plt_frames->size =
        common_record_size(link) +
        align_up(FDE_PROGRAM_OFFSET + link->tables.plt_form->frame_program.size, link->word_size);
  if (!made->frame_index || !indexed_output(link))
    return;
  made->frame_index->size = INDEX_START_SIZE;
  if (!link->frames.has_unread)
    made->frame_index->size += FIELD_SIZE + indexed_count(link) * INDEX_ENTRY_SIZE;
}

void write_plt_frames(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct input_section *plt = link->synthetic.plt;
  struct span prologue = link->target->frame_prologue;
  struct span program = link->tables.plt_form->frame_program;
  uint64_t start = common_record_size(link);
  store_u32(link, out, (uint32_t)start - FIELD_SIZE);
  memcpy(out + FRAME_CODE_OFFSET, prologue.data, prologue.size);
  uint8_t *record = out + start;
  store_u32(link, record, (uint32_t)(section->size - start - FIELD_SIZE));
  store_u32(link, record + FRAME_POINTER_OFFSET, (uint32_t)start + FRAME_POINTER_OFFSET);
  store_u32(link, record + FRAME_CODE_OFFSET,
            (uint32_t)(table_address(plt) - section_address(section) - start - FRAME_CODE_OFFSET));
  store_u32(link, record + FDE_SIZE_OFFSET, (uint32_t)plt->size);
  memcpy(record + FDE_PROGRAM_OFFSET, program.data, program.size);
}

/* Each key is the address of some code, and its item that of the record. */
static struct sort_key *list_records(struct link *link, const struct frame_table *table,
                                     struct sort_key *next) {
  const struct input_section *section = table->section;
  for (const struct frame_record *record = table->records; record < table->records + table->count;
       record++) {
    if (record->kind != FRAME_FUNCTION || !record->is_kept)
      continue;
    struct site site;
    read_site(link, section, record->first_relocation, &site);
    uint64_t code =
        site.symbol->section == record->code
            ? symbol_address(site.symbol)
            : section_address(record->code) +
                  stored_symbol(section->file, relocation_of(section, site.index).symbol).value;
    *next++ =
        (struct sort_key){code + (uint64_t)site.addend, section_address(section) + record->offset};
  }
  return next;
}

static bool is_in_reach(const struct link *link, uint64_t address, uint64_t base) {
  return fits_signed(sign_extend(address - base, 8 * link->word_size), 8 * FIELD_SIZE);
}

/* Fails if a distance does not fit its field. The unwinder then reads .eh_frame itself. */
static bool write_search_table(struct link *link, uint64_t base, uint8_t *out) {
  const struct synthetic_sections *made = &link->synthetic;
  size_t count = indexed_count(link);
  struct sort_key *keys = allocate(count, sizeof *keys);
  struct sort_key *next = keys;
  if (section_is_used(made->plt_frames))
    *next++ = (struct sort_key){table_address(made->plt),
                                section_address(made->plt_frames) + common_record_size(link)};
  for (size_t i = 0; i < link->objects.count; i++)
    for (const struct frame_table *at = link->objects.items[i]->frames; at; at = at->next)
      next = list_records(link, at, next);
  sort_keys(keys, count);
  store_u32(link, out, (uint32_t)count);
  bool fits = true;
  for (size_t i = 0; i < count; i++) {
    uint8_t *entry = out + FIELD_SIZE + i * INDEX_ENTRY_SIZE;
    fits &= is_in_reach(link, keys[i].key, base) && is_in_reach(link, keys[i].item, base);
    store_u32(link, entry, (uint32_t)(keys[i].key - base));
    store_u32(link, entry + FIELD_SIZE, (uint32_t)(keys[i].item - base));
  }
  free(keys);
  return fits;
}

void write_frame_index(struct link *link, const struct input_section *section, uint8_t *out) {
  uint64_t base = section_address(section);
  uint64_t frames = indexed_output(link)->address;
  if (!is_in_reach(link, frames, base + FIELD_SIZE))
    report_error(".eh_frame is over 2 GiB from .eh_frame_hdr; place the two together");
  bool has_table =
      !link->frames.has_unread && write_search_table(link, base, out + INDEX_START_SIZE);
  out[0] = INDEX_VERSION;
  out[1] = FROM_PLACE | SIGNED_4;
  out[2] = has_table ? UNSIGNED_4 : OMITTED;
  out[3] = has_table ? FROM_INDEX | SIGNED_4 : OMITTED;
  store_u32(link, out + FIELD_SIZE, (uint32_t)(frames - base - FIELD_SIZE));
}

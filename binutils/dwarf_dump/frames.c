/* The dump of .eh_frame and .debug_frame: the header of each record. */
#include "binutils/dwarf_dump/frames.h"

#include <inttypes.h>

struct frame_dump {
  const struct dump_section *section;
  struct dwarf_frame_section frames;
  struct offset_list offsets;
};

static bool shows_tables(void) { return dump_options.kinds & DUMP_FRAME_TABLES; }

static void write_augmentation_data(struct writer *out, struct span data) {
  if (data.size)
    write_text(out, "  Augmentation data:    ");
  for (size_t i = 0; i < data.size; i++)
    WRITE_NUMBERS(out, " %02x", data.data[i]);
}

static void write_cie(struct writer *out, const struct dwarf_cie *cie) {
  if (shows_tables()) {
    write_text(out, "CIE \"");
    write_file_text(out, cie->augmentation);
    WRITE_NUMBERS(out, "\" cf=%d df=%d ra=%d\n", cie->code_factor, cie->data_factor,
                  cie->return_column);
    return;
  }
  WRITE_NUMBERS(out, "CIE\n  Version:               %u\n  Augmentation:          \"", cie->version);
  write_file_text(out, cie->augmentation);
  write_text(out, "\"\n");
  if (cie->version >= 4)
    WRITE_NUMBERS(out, "  Pointer Size:          %u\n  Segment Size:          %u\n",
                  cie->address_size, cie->segment_size);
  WRITE_NUMBERS(out,
                "  Code alignment factor: %u\n"
                "  Data alignment factor: %d\n"
                "  Return address column: %d\n",
                cie->code_factor, cie->data_factor, cie->return_column);
  write_augmentation_data(out, cie->augmentation_data);
  write_char(out, '\n');
}

static void write_fde(struct writer *out, const struct dwarf_frame_record *record) {
  unsigned digits = 2 * record->cie.address_size;
  WRITE_NUMBERS(out, "FDE cie=%08x pc=", record->cie.offset);
  char *to = writer_reserve(out, (size_t)2 * FORMAT_NUMBER_ROOM);
  to = format_text(format_hex_digits(to, record->start, digits), "..");
  writer_commit(out,
                format_text(format_hex_digits(to, record->start + record->size, digits), "\n"));
  if (record->augmentation_data.size && !shows_tables()) {
    write_augmentation_data(out, record->augmentation_data);
    write_char(out, '\n');
  }
}

static bool write_record(struct writer *out, const struct frame_dump *dump, uint64_t offset) {
  struct cursor cursor = section_cursor(dump->section, offset);
  uint8_t offset_size;
  uint64_t length = dwarf_read_length(&cursor, &offset_size);
  if (!length) {
    WRITE_NUMBERS(out, "\n%08x ZERO terminator\n\n", offset);
    return true;
  }
  struct frame_printer printer = {out, dump->section->file, .section = &dump->frames};
  const struct dwarf_frame_record *record = &printer.record;
  if (!dwarf_read_frame_record(&printer.record, &dump->frames, offset))
    return false;
  WRITE_NUMBERS(out, "\n%08x %0*x %0*x ", offset, 2 * record->cie.address_size, length,
                2 * offset_size, record->id);
  if (record->is_cie)
    write_cie(out, &record->cie);
  else
    write_fde(out, record);
  return shows_tables() ? write_frame_table(&printer) : write_frame_instructions(&printer);
}

static void write_piece(void *context, size_t index, struct writer *out) {
  const struct frame_dump *dump = context;
  uint64_t offset = dump->offsets.items[index];
  if (!write_record(out, dump, offset))
    report_damage(dump->section, "the record at offset %#" PRIx64 " is damaged", offset);
}

void dump_frames(struct writer *out, const struct dump_section *section) {
  const struct object *object = &section->file->dwarf->object;
  struct frame_dump dump = {
      .section = section,
      .frames = {section->bytes, section->loaded->header->address, object->address_bits / 8,
                 object->big_endian, same_text(section->name, ".eh_frame")},
      .offsets = table_offsets(section),
  };
  write_heading(out, section);
  write_pieces(out, dump.offsets.count, section->bytes.size, write_piece, &dump);
  write_char(out, '\n');
  VECTOR_RELEASE(&dump.offsets);
}

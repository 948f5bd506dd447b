/* objcopy's options for the header of a PE image. */
#include "binutils/edit/options.h"

#include "bfdlite/coff/header_options.h"
#include "support/bits.h"

static void check(const struct option_row *row, bool is_parsed, const struct error *error) {
  if (!is_parsed)
    usage_error("--%s: %s", row->names, error->message);
}

static void read_subsystem(const struct option_row *row, const char *argument) {
  struct error error;
  check(row, pe_parse_subsystem(string_of(argument), &requested.pe_style.header, &error), &error);
}

static void read_memory_size(const struct option_row *row, const char *argument, uint64_t *reserve,
                             uint64_t *commit) {
  struct error error;
  check(row, pe_parse_memory_size(string_of(argument), reserve, commit, &error), &error);
}

static void read_stack(const struct option_row *row, const char *argument) {
  struct pe_header *header = &requested.pe_style.header;
  read_memory_size(row, argument, &header->stack_reserve, &header->stack_commit);
}

static void read_heap(const struct option_row *row, const char *argument) {
  struct pe_header *header = &requested.pe_style.header;
  read_memory_size(row, argument, &header->heap_reserve, &header->heap_commit);
}

static uint32_t alignment(const struct option_row *row, const char *argument) {
  uint64_t bytes = option_number(row, argument, 0);
  if (!is_power_of_two(bytes) || bytes > UINT32_MAX)
    usage_error("--%s must be a power of two below 4 GiB, not %s", row->names, argument);
  return (uint32_t)bytes;
}

static void read_section_alignment_of_image(const struct option_row *row, const char *argument) {
  requested.pe_style.header.section_alignment = alignment(row, argument);
}

static void read_file_alignment(const struct option_row *row, const char *argument) {
  requested.pe_style.header.file_alignment = alignment(row, argument);
}

const struct option_row pe_options[] = {
    {NULL, "subsystem", "NAME[:MAJOR[.MINOR]]",
     "Set a PE image's subsystem: efi-app, efi-bsd, efi-rtd, a number and more",
     .handle = read_subsystem},
    {NULL, "image-base", "ADDRESS", "Set the address that a PE image counts from",
     .number = &requested.pe_style.header.image_base},
    {NULL, "section-alignment", "BYTES", "Set a PE image's alignment in memory",
     .handle = read_section_alignment_of_image},
    {NULL, "file-alignment", "BYTES", "Set its alignment in the file",
     .handle = read_file_alignment},
    {NULL, "stack", "RESERVE[,COMMIT]", "Set the size of its stack", .handle = read_stack},
    {NULL, "heap", "RESERVE[,COMMIT]", "Set the size of its heap", .handle = read_heap},
    {0},
};

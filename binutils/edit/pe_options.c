/* objcopy's options for the header of a PE image. */
#include "binutils/edit/options.h"

#include "bfdlite/coff/format.h"
#include "support/bits.h"

static struct arena arena;

/* Cuts TEXT at SEPARATOR, and returns what follows it, or FALLBACK if there is none. */
static const char *cut_off(const char **text, char separator, const char *fallback) {
  const char *end = strchr(*text, separator);
  if (!end)
    return fallback;
  *text = arena_copy_string(&arena, string_between(*text, end));
  return end + 1;
}

static uint16_t small_number(const struct option_row *row, const char *text) {
  uint64_t number = option_number(row, text, 0);
  if (number > UINT16_MAX)
    usage_error("%s is too large for --%s", text, row->names);
  return (uint16_t)number;
}

static void read_subsystem(const struct option_row *row, const char *argument) {
  static const struct option_keyword subsystems[] = {
      {"efi-app", PE_SUBSYSTEM_EFI_APPLICATION},
      {"efi-bsd", PE_SUBSYSTEM_EFI_BOOT_DRIVER},
      {"efi-rtd", PE_SUBSYSTEM_EFI_RUNTIME_DRIVER},
      {"sal-rtd", PE_SUBSYSTEM_EFI_ROM},
      {"native", PE_SUBSYSTEM_NATIVE},
      {"windows", PE_SUBSYSTEM_WINDOWS},
      {"console", PE_SUBSYSTEM_CONSOLE},
      {"posix", PE_SUBSYSTEM_POSIX},
      {"wince", PE_SUBSYSTEM_WINDOWS_CE},
      {"xbox", PE_SUBSYSTEM_XBOX},
      {0},
  };
  struct pe_style *style = &requested.pe_style;
  const char *major = cut_off(&argument, ':', "0");
  const char *minor = cut_off(&major, '.', "0");
  style->subsystem = digit_value(*argument) < 10
                         ? small_number(row, argument)
                         : (uint16_t)option_keyword(row, argument, subsystems);
  style->subsystem_major = small_number(row, major);
  style->subsystem_minor = small_number(row, minor);
}

static struct pe_memory_size memory_size(const struct option_row *row, const char *argument) {
  const char *committed = cut_off(&argument, ',', "0");
  return (struct pe_memory_size){option_number(row, argument, 0), option_number(row, committed, 0)};
}

static void read_stack(const struct option_row *row, const char *argument) {
  requested.pe_style.stack = memory_size(row, argument);
}

static void read_heap(const struct option_row *row, const char *argument) {
  requested.pe_style.heap = memory_size(row, argument);
}

static void check_alignment(const struct option_row *row, const char *argument) {
  if (!is_power_of_two(*row->number) || *row->number > UINT32_MAX)
    usage_error("--%s must be a power of two below 4 GiB, not %s", row->names, argument);
}

const struct option_row pe_options[] = {
    {NULL, "subsystem", "NAME[:MAJOR[.MINOR]]",
     "Set a PE image's subsystem: efi-app, efi-bsd, efi-rtd, a number and more",
     .handle = read_subsystem},
    {NULL, "image-base", "ADDRESS", "Set the address that a PE image counts from",
     .number = &requested.pe_style.image_base},
    {NULL, "section-alignment", "BYTES", "Set a PE image's alignment in memory",
     .number = &requested.pe_style.section_alignment, .handle = check_alignment},
    {NULL, "file-alignment", "BYTES", "Set its alignment in the file",
     .number = &requested.pe_style.file_alignment, .handle = check_alignment},
    {NULL, "stack", "RESERVE[,COMMIT]", "Set the size of its stack", .handle = read_stack},
    {NULL, "heap", "RESERVE[,COMMIT]", "Set the size of its heap", .handle = read_heap},
    {0},
};

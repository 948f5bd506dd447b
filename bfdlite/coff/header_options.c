#include "bfdlite/coff/header_options.h"

#include "support/compiler.h"
#include "support/named_value.h"

#include <strings.h>

static const struct named_value subsystems[] = {
    {PE_SUBSYSTEM_CONSOLE, "console"},
    {PE_SUBSYSTEM_WINDOWS, "windows"},
    {PE_SUBSYSTEM_NATIVE, "native"},
    {PE_SUBSYSTEM_POSIX, "posix"},
    {PE_SUBSYSTEM_WINDOWS_CE, "wince"},
    {PE_SUBSYSTEM_XBOX, "xbox"},
    {PE_SUBSYSTEM_EFI_APPLICATION, "efi-app"},
    {PE_SUBSYSTEM_EFI_BOOT_DRIVER, "efi-bsd"},
    {PE_SUBSYSTEM_EFI_RUNTIME_DRIVER, "efi-rtd"},
    {PE_SUBSYSTEM_EFI_ROM, "sal-rtd"},
};

static bool read_number(struct string text, uint64_t limit, uint64_t *number, struct error *error) {
  char digits[32] = "";
  if (text.length && text.length < sizeof digits)
    memcpy(digits, text.data, text.length);
  if (!parse_number(digits, 0, number))
    return FAIL(error, "invalid number '%.*s'", STRING_ARGUMENTS(text));
  return *number <= limit || FAIL(error, "%s is too large", digits);
}

static bool read_short(struct string text, uint16_t *field, struct error *error) {
  uint64_t number = 0;
  bool is_read = read_number(text, UINT16_MAX, &number, error);
  *field = (uint16_t)number;
  return is_read;
}

static bool read_subsystem_name(struct string name, uint16_t *subsystem, struct error *error) {
  if (name.length && digit_value(name.data[0]) < 10)
    return read_short(name, subsystem, error);
  for (size_t i = 0; i < COUNT_OF(subsystems); i++) {
    if (name.length == strlen(subsystems[i].name) &&
        strncasecmp(name.data, subsystems[i].name, name.length) == 0) {
      *subsystem = (uint16_t)subsystems[i].value;
      return true;
    }
  }
  return FAIL(error,
              "unknown subsystem '%.*s'; the usual ones are console, windows, native and efi-app",
              STRING_ARGUMENTS(name));
}

bool pe_parse_subsystem(struct string text, struct pe_header *header, struct error *error) {
  struct string name = {"", 0};
  struct string major;
  string_next_field(&text, memchr(text.data, ',', text.length) ? ',' : ':', &name);
  if (!read_subsystem_name(name, &header->subsystem, error))
    return false;
  if (!string_next_field(&text, '.', &major))
    return true;
  header->subsystem_version.minor = 0;
  return read_short(major, &header->subsystem_version.major, error) &&
         (!text.length || read_short(text, &header->subsystem_version.minor, error));
}

bool pe_parse_memory_size(struct string text, uint64_t *reserve, uint64_t *commit,
                          struct error *error) {
  struct string first = {"", 0};
  string_next_field(&text, ',', &first);
  return read_number(first, UINT64_MAX, reserve, error) &&
         (!text.length || read_number(text, UINT64_MAX, commit, error));
}

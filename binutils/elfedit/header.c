/* Changing the fields of the ELF header and the x86 features, and no other byte. */
#include "binutils/elfedit/elfedit.h"

#include "bfdlite/elf/notes.h"
#include "support/diagnostics.h"

/* These are at the same place in both classes. */
static const struct {
  const char *name;
  unsigned offset, size;
} fields[FIELD_COUNT] = {
    [FIELD_MACHINE] = {"machine", offsetof(Elf64_Ehdr, e_machine), sizeof(Elf64_Half)},
    [FIELD_TYPE] = {"type", offsetof(Elf64_Ehdr, e_type), sizeof(Elf64_Half)},
    [FIELD_OS_ABI] = {"OS ABI", EI_OSABI, 1},
    [FIELD_ABI_VERSION] = {"ABI version", EI_ABIVERSION, 1},
};

static bool is_32_bit_x86(uint16_t machine) { return machine == EM_386 || machine == EM_IAMCU; }

/* x86-64 itself comes in both classes. */
static bool suits_class(uint16_t machine, struct elf_encoding encoding) {
  return encoding.is_64 ? !is_32_bit_x86(machine) : machine != EM_L1OM && machine != EM_K1OM;
}

static bool edit_fields(struct edit *edit, const struct elf_file *file,
                        const struct header_request *request) {
  struct field_value machine = request->wanted[FIELD_MACHINE];
  if (machine.is_given && !suits_class(machine.value, file->encoding))
    return FAIL(&edit->error, "the new machine does not have %u-bit files",
                8 * elf_word_size(file->encoding));
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    const uint8_t *field = file->bytes.data + fields[i].offset;
    unsigned old = (unsigned)load_uint(field, fields[i].size, file->encoding.big_endian);
    if (request->required[i].is_given && old != request->required[i].value)
      return FAIL(&edit->error, "unmatched %s: %u is not %u", fields[i].name, old,
                  request->required[i].value);
    if (request->wanted[i].is_given)
      edit_number(edit, field, request->wanted[i].value, fields[i].size, file->encoding.big_endian);
  }
  return true;
}

static bool edit_features(struct edit *edit, struct elf_file *file,
                          const struct header_request *request) {
  if (!request->enabled_features && !request->disabled_features)
    return true;
  if (file->header.machine != EM_X86_64 && !is_32_bit_x86(file->header.machine))
    return FAIL(&edit->error, "not an x86 file, so it has no x86 features");
  if (!elf_locate_sections(file, &edit->error) || !elf_locate_segments(file, &edit->error))
    return false;
  struct span old = elf_find_property(file, GNU_PROPERTY_X86_FEATURE_1_AND);
  if (old.size != sizeof(uint32_t)) {
    if (request->enabled_features)
      report_warning("%s: no feature enabled: the file has no x86 feature property", edit->name);
    return true;
  }
  uint64_t features = load_uint(old.data, sizeof(uint32_t), file->encoding.big_endian);
  features = (features | request->enabled_features) & ~(uint64_t)request->disabled_features;
  edit_number(edit, old.data, features, sizeof(uint32_t), file->encoding.big_endian);
  return true;
}

bool edit_header(struct edit *edit, struct span bytes, const struct header_request *request) {
  struct elf_file file;
  return elf_read_header(&file, bytes, &edit->error) && edit_fields(edit, &file, request) &&
         edit_features(edit, &file, request);
}

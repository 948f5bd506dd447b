/* elfedit: changes the header and the x86 features of ELF files. */
#include "binutils/elfedit/patch.h"

#include "bfdlite/elf/constants.h"
#include "support/options.h"
#include "support/program.h"

#include <strings.h>

static const struct option_keyword machines[] = {
    {"none", EM_NONE}, {"i386", EM_386},      {"iamcu", EM_IAMCU},   {"l1om", EM_L1OM},
    {"k1om", EM_K1OM}, {"x86_64", EM_X86_64}, {"x86-64", EM_X86_64}, {0},
};

static const struct option_keyword types[] = {
    {"none", ET_NONE}, {"rel", ET_REL}, {"exec", ET_EXEC}, {"dyn", ET_DYN}, {0},
};

static const struct option_keyword os_abis[] = {
    {"none", 0},
    {"HPUX", 1},
    {"NetBSD", 2},
    {"GNU", 3},
    {"Linux", 3},
    {"Solaris", 6},
    {"AIX", 7},
    {"Irix", 8},
    {"FreeBSD", 9},
    {"TRU64", 10},
    {"Modesto", 11},
    {"OpenBSD", 12},
    {"OpenVMS", 13},
    {"NSK", 14},
    {"AROS", 15},
    {"FenixOS", 16},
    {0},
};

static const struct option_keyword features[] = {
    {"ibt", 1 << 0}, {"shstk", 1 << 1}, {"lam_u48", 1 << 2}, {"lam_u57", 1 << 3}, {0},
};

static struct patch_request request;
static bool has_change;

static uint16_t keyword_in_any_case(const struct option_row *row, const char *argument,
                                    const struct option_keyword *keywords) {
  for (const struct option_keyword *keyword = keywords; keyword->word; keyword++)
    if (strcasecmp(keyword->word, argument) == 0)
      return (uint16_t)keyword->value;
  return (uint16_t)option_keyword(row, argument, keywords);
}

/* The row's code is an enum header_field. */
static struct field_value read_field(const struct option_row *row, const char *argument) {
  static const struct option_keyword *const keywords[FIELD_COUNT] = {
      [FIELD_MACHINE] = machines, [FIELD_TYPE] = types, [FIELD_OS_ABI] = os_abis};
  if (keywords[row->code])
    return (struct field_value){true, keyword_in_any_case(row, argument, keywords[row->code])};
  uint64_t version = option_number(row, argument, 0);
  if (version > UINT8_MAX)
    usage_error("the ABI version must be from 0 to 255, not %s", argument);
  return (struct field_value){true, (uint16_t)version};
}

static void read_required(const struct option_row *row, const char *argument) {
  request.required[row->code] = read_field(row, argument);
}

static void read_wanted(const struct option_row *row, const char *argument) {
  request.wanted[row->code] = read_field(row, argument);
  has_change = true;
}

/* The row's code says whether it enables. The last word on a feature counts. */
static void read_feature(const struct option_row *row, const char *argument) {
  uint32_t feature = keyword_in_any_case(row, argument, features);
  request.enabled_features &= ~feature;
  request.disabled_features &= ~feature;
  *(row->code ? &request.enabled_features : &request.disabled_features) |= feature;
  has_change = true;
}

static const struct option_row option_rows[] = {
    {NULL, "output-mach", "MACHINE", "Set the machine: none, i386, iamcu, l1om, k1om or x86_64",
     .handle = read_wanted, .code = FIELD_MACHINE},
    {NULL, "output-type", "TYPE", "Set the type: none, rel, exec or dyn", .handle = read_wanted,
     .code = FIELD_TYPE},
    {NULL, "output-osabi", "OS",
     "Set the OS ABI: none, HPUX, NetBSD, GNU, Linux, Solaris, AIX, Irix, FreeBSD, TRU64, Modesto, "
     "OpenBSD, OpenVMS, NSK, AROS or FenixOS",
     .handle = read_wanted, .code = FIELD_OS_ABI},
    {NULL, "output-abiversion", "N", "Set the ABI version, from 0 to 255", .handle = read_wanted,
     .code = FIELD_ABI_VERSION},
    {NULL, "enable-x86-feature", "FEATURE", "Turn on ibt, shstk, lam_u48 or lam_u57",
     .handle = read_feature, .code = true},
    {NULL, "disable-x86-feature", "FEATURE", "Turn one of them off", .handle = read_feature,
     .code = false},
    {NULL, "input-mach", "MACHINE", "Refuse a file for another machine", .handle = read_required,
     .code = FIELD_MACHINE},
    {NULL, "input-type", "TYPE", "Refuse a file of another type", .handle = read_required,
     .code = FIELD_TYPE},
    {NULL, "input-osabi", "OS", "Refuse a file with another OS ABI", .handle = read_required,
     .code = FIELD_OS_ABI},
    {NULL, "input-abiversion", "N", "Refuse a file with another ABI version",
     .handle = read_required, .code = FIELD_ABI_VERSION},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"v", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct command command = {
    .usage = "OPTION... FILE...",
    .summary = "Change the ELF header or the x86 features of each FILE, in place.",
    .options = option_rows,
};

int main(int argc, char **argv) {
  program_start("elfedit", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (paths.count == 0)
    usage_error("no input file");
  if (!has_change)
    usage_error("nothing to change");
  for (size_t i = 0; i < paths.count; i++)
    patch_file(&request, paths.items[i]);
  return program_finish();
}

/* Choosing the machine and the format of the output. */
#include "ld/relocate/relocate.h"
#include "ld/target/targets.h"
#include "support/input_file.h"
#include "support/input_search.h"
#include "support/program.h"

static const struct link_target *const targets[] = {
    &x86_64_link_target,  &i386_link_target,    &aarch64_link_target, &arm_link_target,
    &arm_big_link_target, &riscv64_link_target, &riscv32_link_target, &windows_x86_64_link_target,
};

const struct link_target *link_target_at(size_t index) {
  return index < COUNT_OF(targets) ? targets[index] : NULL;
}

static const struct link_format *const formats[] = {
    [FORMAT_ELF] = &elf_format, [FORMAT_COFF] = &pe_format};

const struct target *machine_in_any_format(struct span bytes) {
  const struct target *machine = NULL;
  for (size_t i = 0; !machine && i < COUNT_OF(formats); i++)
    machine = formats[i]->machine_of(bytes);
  return machine;
}

/* MACHINE may be null. */
static const struct link_target *target_with_machine(const struct target *machine) {
  for (size_t i = 0; machine && i < COUNT_OF(targets); i++)
    if (same_text(targets[i]->format_name, machine->format_name))
      return targets[i];
  return NULL;
}

const struct link_target *link_target_for_emulation(const char *emulation) {
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    for (const char *const *name = targets[i]->emulations; *name; name++)
      if (same_text(*name, emulation))
        return targets[i];
  return NULL;
}

static const struct link_target *require_emulation(const char *emulation) {
  const struct link_target *target = link_target_for_emulation(emulation);
  if (target)
    return target;
  if (same_text(emulation, "i386pe") || same_text(emulation, "arm64pe") ||
      same_text(emulation, "thumb2pe"))
    fatal(
        "emulation %s is not supported: of Windows, binlite links only for x86-64, and not for 32 bits or Arm",
        emulation);
  fatal("unrecognised emulation mode: %s; -V lists the supported ones", emulation);
}

static const struct target *machine_of_first_input(const struct link *link) {
  for (size_t i = 0; i < link->requests.count; i++) {
    const struct request *request = &link->requests.items[i];
    struct input_file file;
    struct stat status;
    if (request->kind != REQUEST_FILE || request->mode.is_binary ||
        !stat_if_present(request->name, &status) || !S_ISREG(status.st_mode) ||
        !input_open_if_present(&file, request->name))
      continue;
    const struct target *machine = machine_in_any_format(file.bytes);
    input_close(&file);
    if (machine)
      return machine;
  }
  return NULL;
}

bool is_for_bare_metal(const struct link *link) {
  const char *given = link->settings->emulation;
  const char *own = given ? require_emulation(given)->bare_metal_emulation : NULL;
  return own ? same_text(given, own) : program_triple().system == SYSTEM_BARE_METAL;
}

static const struct link_target *find_target(const struct link *link, const char *format) {
  const char *emulation = link->settings->emulation;
  const struct link_target *given = emulation ? require_emulation(emulation) : NULL;
  if (format && !link->raw_format) {
    const struct link_target *named = target_with_machine(target_for_format(format));
    if (!named)
      fatal("target %s not found", format);
    return given && same_text(given->format_name, named->format_name) ? given : named;
  }
  if (!given)
    given = target_with_machine(machine_of_first_input(link));
  if (!given)
    given = target_with_machine(target_for_program(program_qualified_name()));
  if (!given)
    fatal("cannot link for %s", target_for_program(program_qualified_name())->triple);
  return given;
}

/* -EB and -EL overrule the emulation and the format. */
static const struct link_target *in_asked_order(const struct link *link,
                                                const struct link_target *target) {
  const struct target *machine = target_for_format(target->format_name);
  struct elf_encoding other = {machine->encoding.is_64, !machine->encoding.big_endian};
  if (!(other.big_endian ? link->settings->is_big_endian : link->settings->is_little_endian))
    return target;
  const struct link_target *twin = target_with_machine(target_for_machine(machine->machine, other));
  if (!twin)
    fatal("-EB is not supported: %s is linked only as little-endian", machine->architecture);
  return twin;
}

/* Only the family counts, which is what comes before any colon. */
static void check_architecture(const struct link *link) {
  const char *named = link->script.architecture, *own = link->machine->architecture;
  size_t length = strcspn(own, ":");
  const struct target *machine = named ? target_for_architecture(named) : NULL;
  if (machine && same_text(machine->architecture, own))
    return;
  if (named && (strncasecmp(named, own, length) != 0 || !strchr(":", named[length])))
    fatal("cannot represent machine `%s' in a file for %s", named, own);
}

void choose_target(struct link *link) {
  const struct settings *settings = link->settings;
  const char *format =
      settings->output_format ? settings->output_format : link->script.output_format;
  link->raw_format = format ? raw_format_named(format) : RAW_NONE;
  link->target = in_asked_order(link, find_target(link, format));
  link->machine = target_for_format(link->target->format_name);
  link->format = formats[link->machine->format];
  if (is_relocatable(link) && link->format->relocatable_format)
    link->format = link->format->relocatable_format;
  check_architecture(link);
  link->encoding = link->machine->encoding;
  link->word_size = elf_word_size(link->encoding);
  link->common_page_size =
      settings->common_page_size ? settings->common_page_size : link->target->common_page_size;
  link->max_page_size = settings->max_page_size
                            ? settings->max_page_size
                            : max_u64(link->machine->max_page_size, link->common_page_size);
  link->common_page_size = min_u64(link->common_page_size, link->max_page_size);
  make_relocation_rules(link);
}

/* Opening an object, as far as resolution needs it: its global symbols and its groups. */
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

#define LINKONCE_PREFIX ".gnu.linkonce."

struct input *new_input(struct link *link, enum input_kind kind, const char *path,
                        struct span bytes) {
  struct input *input = ARENA_NEW(link_arena(link), struct input);
  input->kind = kind;
  input->path = input->stored_path = path;
  input->elf.bytes = bytes;
  return input;
}

bool suits_target(const struct link *link, struct span bytes) {
  const struct target *machine = machine_in_any_format(bytes);
  return !machine || machine == link->machine;
}

bool is_object(struct span bytes) {
  return elf_has_magic(bytes) || is_bitcode(bytes) || machine_in_any_format(bytes);
}

static void check_machine(struct link *link, const struct input *input) {
  const struct target *machine = machine_in_any_format(input->elf.bytes);
  if (machine && machine != link->machine && !input->is_made_as_elf)
    bad_input(link, input, "file in wrong format: %s (%s) is incompatible with %s (%s) output",
              machine->format_name, machine->architecture, link->machine->format_name,
              link->machine->architecture);
}

static void count_symbols(struct link *link, struct input *input) {
  input->symbol_count = (uint32_t)max_u64(input->table.count, 1);
  input->first_global = (uint32_t)max_u64(input->table.first_global, 1);
  input->symbols = ARENA_ARRAY(link_arena(link), struct symbol *, input->symbol_count);
}

bool is_bitcode(struct span bytes) { return span_starts_with(bytes, "BC\xc0\xde", 4); }

/* The symbol table of an object is usually among its last sections. */
static uint32_t find_last_of_type(const struct elf_file *elf, uint32_t type) {
  for (uint32_t index = elf->section_count; index-- > 1;)
    if (elf_section_type_at(elf, index) == type)
      return index;
  return 0;
}

void open_elf_input(struct link *link, struct input *input, uint32_t table_type) {
  struct elf_file *elf = &input->elf;
  struct error error;
  check_machine(link, input);
  if (!elf_open(elf, elf->bytes, &error))
    bad_input(link, input, "%s", error.message);
  if (!elf_open_symbols(elf, find_last_of_type(elf, table_type), &input->table, &error))
    bad_input(link, input, "%s", error.message);
  count_symbols(link, input);
}

static void read_group(struct link *link, struct input *input, struct group *group) {
  struct elf_section header = section_header(input, group->section);
  struct elf_group stored;
  struct error error;
  if (!elf_open_group(&input->elf, &header, &stored, &error))
    bad_input(link, input, "%s", error.message);
  group->is_comdat = stored.flags & GRP_COMDAT;
  for (uint32_t i = 0; i < stored.member_count; i++) {
    uint32_t member = elf_group_member(&stored, i);
    if (member >= input->elf.section_count)
      bad_input(link, input, "a section group has a member that does not exist");
    input->group_of_section[member] = input->group_count;
  }
  input->group_of_section[group->section] = input->group_count;
  if (header.info >= input->first_global && header.info < input->symbol_count) {
    group->signature_symbol = header.info;
    return;
  }
  const char *signature = elf_group_signature(&input->elf, &input->table, &header);
  if (!signature)
    bad_input(link, input, "a section group has no valid signature");
  group->signature = string_of(signature);
}

/* The name of a section that could be a .gnu.linkonce one or hold intermediate code, or null. */
static const char *special_name(const struct input *input, const struct elf_section *header) {
  if ((header->type != SHT_PROGBITS && header->type != SHT_NOBITS) || header->flags & SHF_GROUP)
    return NULL;
  const char *name = elf_section_name(&input->elf, header);
  return name && name[0] && name[1] == 'g' && starts_with(name, ".gnu.l") ? name : NULL;
}

static bool starts_group(const struct elf_section *header, const char *name) {
  return header->type == SHT_GROUP || (name && starts_with(name, LINKONCE_PREFIX));
}

static void read_groups(struct link *link, struct input *input) {
  uint32_t count = 0;
  for (uint32_t i = 1; i < input->elf.section_count; i++) {
    struct elf_section header = section_header(input, i);
    const char *name = special_name(input, &header);
    count += starts_group(&header, name);
    input->has_ir |= name && starts_with(name, ".gnu.lto_");
  }
  if (!count)
    return;
  input->groups = ARENA_ARRAY(link_arena(link), struct group, count);
  input->group_of_section = ARENA_ARRAY(link_arena(link), uint32_t, input->elf.section_count);
  for (uint32_t i = 1; input->group_count < count; i++) {
    struct elf_section header = section_header(input, i);
    const char *name = special_name(input, &header);
    if (!starts_group(&header, name))
      continue;
    struct group *group = &input->groups[input->group_count++];
    *group = (struct group){.file = input, .section = i, .is_comdat = true};
    if (name) {
      group->signature = string_of(name);
      input->group_of_section[i] = input->group_count;
    } else {
      read_group(link, input, group);
    }
  }
}

/* Every copy of a unique symbol is meant to be the same, so two are no error. */
static enum rank rank_of(const struct link *link, const struct elf_symbol *symbol) {
  if (symbol->section_field == SHN_UNDEF)
    return RANK_NONE;
  if (symbol->section_field == SHN_COMMON ||
      symbol->section_field == link->machine->large_common_section)
    return RANK_COMMON;
  return symbol->binding == STB_WEAK || symbol->binding == STB_GNU_UNIQUE ? RANK_WEAK : RANK_STRONG;
}

/* Notes that the symbol with INDEX and NAME is the one that ".gnu.linkonce.t.NAME" is named for. */
static void note_linkonce_symbol(struct group *group, uint32_t index, const char *name) {
  if (!group->signature.data || !starts_with(group->signature.data, LINKONCE_PREFIX))
    return;
  const char *dot = strchr(group->signature.data + strlen(LINKONCE_PREFIX), '.');
  if (dot && same_text(dot + 1, name))
    group->signature_symbol = index;
}

static struct symbol_key make_key(struct link *link, struct input *input, uint32_t index) {
  struct elf_symbol symbol = stored_symbol(input, index);
  const char *text = elf_symbol_name(&input->table, &symbol);
  uint32_t section = elf_symbol_section(&input->table, index, &symbol);
  if (!text || section >= input->elf.section_count)
    bad_input(link, input, "symbol %u has a name or a section that is out of range", index);
  struct versioned_name name = parse_symbol_name(link, text);
  struct string key = table_name(link, name);
  uint32_t group = input->group_of_section && section ? input->group_of_section[section] : 0;
  if (group)
    note_linkonce_symbol(&input->groups[group - 1], index, text);
  input->has_versioned_names |= name.version != NULL;
  return (struct symbol_key){
      .name = text,
      .length = (uint32_t)key.length,
      .hash = (uint32_t)hash_string(key),
      .group = group,
      .rank = (uint8_t)rank_of(link, &symbol),
      .binding = symbol.binding,
      .other = symbol.other,
      .has_version_suffix = name.version != NULL,
  };
}

static void open_elf_object(struct link *link, struct input *input) {
  open_elf_input(link, input, SHT_SYMTAB);
  if (input->elf.header.type != ET_REL && !input->is_symbols_only)
    bad_input(link, input, "cannot use %s as input to a link",
              input->elf.header.type == ET_EXEC ? "an executable file" : "this kind of ELF file");
  if (!input->is_symbols_only)
    read_groups(link, input);
}

static void open_other_object(struct link *link, struct input *input) {
  check_machine(link, input);
  link->format->describe_object(link, input);
  count_symbols(link, input);
}

void parse_object(struct link *link, struct input *input) {
  if (input->is_parsed)
    return;
  input->is_parsed = true;
  input->has_ir = is_bitcode(input->elf.bytes);
  if (input->has_ir)
    return;
  if (link->format->describe_object && !elf_has_magic(input->elf.bytes))
    open_other_object(link, input);
  else
    open_elf_object(link, input);
  input->keys =
      ARENA_ARRAY(link_arena(link), struct symbol_key, input->symbol_count - input->first_global);
  for (uint32_t i = input->first_global; i < input->symbol_count; i++)
    input->keys[i - input->first_global] = make_key(link, input, i);
}

static void note_first_ir(struct loader *loader) {
  if (!loader->has_ir)
    loader->first_candidate_for_ir =
        loader->group_starts.count ? loader->group_starts.items[0] : loader->searched_candidates;
  loader->has_ir = true;
}

static void enter_object(struct link *link, struct input *input) {
  link->input_size += input->elf.bytes.size;
  VECTOR_PUSH(&link->loader->steps, (struct step){.input = input});
  VECTOR_PUSH(&link->objects, input);
  resolve_object(link, input);
}

void add_object(struct link *link, struct input *input) {
  struct input *code = NULL;
  if (input->has_ir && input->kind != INPUT_IR) {
    code = code_beside_ir(link, input);
    offer_to_plugins(link, input);
  }
  if (input->kind == INPUT_IR)
    note_first_ir(link->loader);
  enter_object(link, input);
  if (code && input->kind == INPUT_IR)
    enter_object(link, code);
}

#include "binutils/ldd/findings.h"

#include "bfdlite/target/target.h"

static enum version_state state_of(const struct module *provider, const char *version) {
  if (!provider)
    return VERSION_LIBRARY_MISSING;
  if (!elf_dynamic_value(&provider->dynamic, DT_VERDEF))
    return VERSION_LIBRARY_HAS_NONE;
  return name_map_find(&provider->defined_versions, string_of(version)) ? VERSION_FOUND
                                                                        : VERSION_MISSING;
}

static void check_module_versions(const struct process *process, const struct module *user,
                                  struct findings *findings) {
  struct elf_version_chain libraries = {
      elf_dynamic_table(&user->elf, &user->dynamic, DT_VERNEED, UINT64_MAX),
      user->elf.encoding.big_endian, .remaining = UINT32_MAX};
  /* Each need has an index of its own, which bounds the damaged chains that share their records. */
  unsigned room = libraries.section.size ? ELF_VERSION_INDEX_MASK : 0;
  for (struct elf_version_library library;
       room && elf_next_version_library(&libraries, &library);) {
    const char *name = span_string(user->dynamic.strings, library.name_offset);
    const struct name_entry *entry =
        name ? name_map_find(&process->by_name, string_of(name)) : NULL;
    const struct module *provider = entry ? entry->pointer : NULL;
    for (struct elf_version_need need; room && elf_next_version_need(&library.needs, &need);
         room--) {
      const char *version = span_string(user->dynamic.strings, need.name_offset);
      if (name && version)
        VECTOR_PUSH(&findings->versions,
                    (struct version_need){user, provider, name, version, need.flags & VER_FLG_WEAK,
                                          state_of(provider, version)});
    }
  }
}

void check_versions(const struct process *process, struct findings *findings) {
  /* musl's loader does not check them. */
  for (size_t i = 0; i < process->modules.count && !process->uses_musl; i++)
    if (process->modules.items[i]->path)
      check_module_versions(process, process->modules.items[i], findings);
}

/* The name of the symbol's version, or null if it has none. */
static const char *version_of(const struct module *module, uint32_t symbol) {
  uint16_t index = elf_symbol_version(&module->versions, symbol) & ELF_VERSION_INDEX_MASK;
  const struct elf_version *version = elf_version_at(&module->versions, index);
  return version && index > VER_NDX_GLOBAL ? version->name : NULL;
}

/* An undefined function with a value is the program's PLT entry, which serves as the function's
   address, though not for a call. */
static bool satisfies(const struct module *module, uint32_t index, const char *wanted_version,
                      bool is_call) {
  struct elf_symbol symbol = elf_symbol_at(&module->lookup.symbols, index);
  if ((symbol.section_field == SHN_UNDEF && (is_call || !symbol.value)) ||
      symbol.binding == STB_LOCAL)
    return false;
  const char *version = version_of(module, index);
  if (wanted_version && version)
    return same_text(version, wanted_version);
  /* A reference with no version takes the default one, or the oldest, which has index 2. */
  return elf_symbol_version(&module->versions, index) <= (ELF_VERSION_HIDDEN | 2);
}

/* A relocation's use of a symbol. */
struct reference {
  struct undefined_symbol symbol;
  bool is_weak, is_call, is_lazy;
  struct module *provider; /* Null if there is none. */
};

static struct module *find_provider(const struct process *process,
                                    const struct reference *reference, size_t first) {
  const struct undefined_symbol *wanted = &reference->symbol;
  for (size_t i = first; i < process->modules.count; i++) {
    struct module *module = process->modules.items[i];
    if (!module->path)
      continue;
    struct elf_lookup lookup = elf_start_lookup(&module->lookup, wanted->name);
    for (uint32_t index; (index = elf_next_lookup(&lookup));)
      if (satisfies(module, index, wanted->version, reference->is_call))
        return module;
  }
  return NULL;
}

struct references VECTOR(struct reference);

static bool asks_to_bind_now(const struct elf_dynamic *dynamic) {
  for (size_t i = 0; i < dynamic->count; i++) {
    struct elf_dynamic_entry entry = elf_dynamic_at(dynamic, i);
    if (entry.tag == DT_BIND_NOW || (entry.tag == DT_FLAGS && (entry.value & DF_BIND_NOW)) ||
        (entry.tag == DT_FLAGS_1 && (entry.value & DF_1_NOW)))
      return true;
  }
  return false;
}

static void bind_table(const struct process *process, const struct module *user,
                       struct elf_relocation_table table, struct references *references) {
  const struct target *target = target_for_machine(user->elf.header.machine, user->elf.encoding);
  bool binds_now = process->uses_musl || asks_to_bind_now(&user->dynamic);
  uint32_t previous = 0;
  for (size_t i = 0; i < table.count; i++) {
    struct elf_relocation relocation = elf_relocation_at(&table, i);
    if (!relocation.symbol || relocation.symbol == previous ||
        relocation.symbol >= user->lookup.symbols.count)
      continue;
    previous = relocation.symbol;
    struct elf_symbol symbol = elf_symbol_at(&user->lookup.symbols, relocation.symbol);
    struct reference reference = {
        .symbol = {user, elf_symbol_name(&user->lookup.symbols, &symbol),
                   version_of(user, relocation.symbol)},
        .is_weak = symbol.binding == STB_WEAK,
        .is_call = relocation.type == target->dynamic.jump_slot,
        .is_lazy = relocation.type == target->dynamic.jump_slot && !binds_now,
    };
    if (!reference.symbol.name || symbol.binding == STB_LOCAL)
      continue;
    /* A copy relocation fills the program's own definition from a library's. */
    size_t first = relocation.type == target->dynamic.copy;
    reference.provider = find_provider(process, &reference, first);
    VECTOR_PUSH(references, reference);
  }
}

static struct references bind_module(const struct process *process, const struct module *user) {
  struct references references = {0};
  for (size_t i = 0; user->path && i < ELF_LOADER_TABLE_COUNT; i++)
    bind_table(process, user, elf_loader_relocations(&user->elf, &user->dynamic, i), &references);
  return references;
}

void find_undefined_symbols(const struct process *process, bool calls_too,
                            struct findings *findings) {
  /* The loader relocates libraries before what needs them. */
  for (size_t i = process->modules.count; i-- > 0;) {
    struct references references = bind_module(process, process->modules.items[i]);
    for (size_t j = 0; j < references.count; j++) {
      const struct reference *reference = &references.items[j];
      if (!reference->provider && !reference->is_weak && (calls_too || !reference->is_lazy))
        VECTOR_PUSH(&findings->undefined, reference->symbol);
    }
    VECTOR_RELEASE(&references);
  }
}

void find_unused_libraries(const struct process *process, struct findings *findings) {
  const struct module *program = program_of(process);
  struct references references = bind_module(process, program);
  for (size_t i = 0; i < references.count; i++)
    if (references.items[i].provider)
      references.items[i].provider->is_used = true;
  for (size_t i = 0; i < program->needs.count; i++) {
    struct module *library = program->needs.items[i];
    if (library != process->interpreter && !library->is_preloaded && !library->is_used)
      VECTOR_PUSH(&findings->unused, library);
  }
  VECTOR_RELEASE(&references);
}

void release_findings(struct findings *findings) {
  VECTOR_RELEASE(&findings->versions);
  VECTOR_RELEASE(&findings->undefined);
  VECTOR_RELEASE(&findings->unused);
}

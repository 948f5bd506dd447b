/* Finding the facts of an audit in a file's segments, dynamic section, symbols and properties. */
#include "binutils/readelf/audit/audit.h"

#include "bfdlite/elf/lookup.h"
#include "bfdlite/elf/notes.h"
#include "binutils/readelf/text.h"
#include "support/bits.h"
#include "support/name_map.h"
#include "support/once.h"

#include <ctype.h>

enum { SMALLEST_PAGE_SIZE = 4096, JMPREL_TABLE_INDEX = ELF_LOADER_TABLE_COUNT - 1 };

/* The functions that _FORTIFY_SOURCE replaces with a "__NAME_chk" in glibc. */
static const char fortifiable_names[] =
    "asprintf confstr dprintf explicit_bzero fgets fgets_unlocked fgetws fgetws_unlocked fprintf "
    "fread fread_unlocked fwprintf getcwd getdomainname getgroups gethostname getlogin_r gets getwd "
    "inet_ntop inet_pton longjmp mbsnrtowcs mbsrtowcs mbstowcs memcpy memmove mempcpy memset "
    "obstack_printf obstack_vprintf poll ppoll pread pread64 printf ptsname_r read readlink "
    "readlinkat realpath recv recvfrom snprintf sprintf stpcpy stpncpy strcat strcpy strlcat strlcpy "
    "strncat strncpy swprintf syslog ttyname_r vasprintf vdprintf vfprintf vfwprintf vprintf "
    "vsnprintf vsprintf vswprintf vsyslog vwprintf wcpcpy wcpncpy wcrtomb wcscat wcscpy wcslcat "
    "wcslcpy wcsncat wcsncpy wcsnrtombs wcsrtombs wcstombs wctomb wmemcpy wmemmove wmempcpy wmemset "
    "wprintf";

/* The bits of the machines' program properties that guard branches and returns. */
static const char *const control_flow_names[] = {
    "IBT", "SHSTK", "BTI", "PAC", "GCS", "CFI_LP_UNLABELED", "CFI_SS"};

static bool is_fortifiable(const char *name) {
  static struct once filling;
  static struct name_map names;
  if (once_begin(&filling)) {
    struct string rest = string_of(fortifiable_names);
    for (struct string each; string_next_field(&rest, ' ', &each);)
      name_map_insert(&names, each);
    once_end(&filling);
  }
  return name_map_find(&names, string_of(name));
}

/* NAME of "__NAME_chk". Empty for any other symbol. */
static struct string checked_function(const char *name) {
  const char *end = name + strlen(name);
  if (!starts_with(name, "__") || !ends_with(name + strlen("__"), "_chk"))
    return (struct string){0};
  return string_between(name + strlen("__"), end - strlen("_chk"));
}

static void note_import(const struct view *view, struct audit *audit, const char *name) {
  struct string checked = checked_function(name);
  if (starts_with(name, "__stack_chk_"))
    audit->facts[FACT_STACK_PROTECTOR] = FACT_YES;
  else if (checked.length)
    VECTOR_PUSH(&audit->fortified_calls, arena_copy_string(view->arena, checked));
  else if (is_fortifiable(name))
    VECTOR_PUSH(&audit->unfortified_calls, name);
}

/* Whether a file that defines NAME may have a stack protector that its imports do not show. With
   __stack_chk_fail it has a C library inside, and with __gnu_lto_slim it has no machine code yet.
 */
static bool hides_protector(const char *name) {
  return same_text(name, "__stack_chk_fail") || same_text(name, "__gnu_lto_slim");
}

/* Only imports show what a file calls. With no call that could be fortified, nothing shows whether
   the file was built to be. */
static void audit_calls(const struct view *view, struct audit *audit,
                        const struct elf_symbol_table *symbols) {
  bool is_hidden = false;
  for (uint32_t i = 1; i < symbols->count; i++) {
    struct elf_symbol symbol = elf_symbol_at(symbols, i);
    const char *name = elf_symbol_name(symbols, &symbol);
    if (name && symbol.section_field == SHN_UNDEF)
      note_import(view, audit, name);
    else if (name)
      is_hidden |= hides_protector(name);
  }
  if (symbols->count && !is_hidden && audit->facts[FACT_STACK_PROTECTOR] != FACT_YES)
    audit->facts[FACT_STACK_PROTECTOR] = FACT_NO;
  if (audit->fortified_calls.count || audit->unfortified_calls.count)
    audit->facts[FACT_FORTIFIED] = fact_of(audit->fortified_calls.count);
}

static void audit_symbol_table(const struct view *view, struct audit *audit) {
  struct elf_symbol_table symbols;
  struct error error;
  if (!elf_open_symbols(&view->elf, elf_find_section_of_type(&view->elf, SHT_SYMTAB), &symbols,
                        &error))
    complain(view, "%s", error.message);
  audit_calls(view, audit, &symbols);
}

/* Defined symbols count too: a variable with a copy relocation still needs its library's version.
 */
static void audit_versions(const struct view *view, struct audit *audit,
                           const struct elf_symbol_table *symbols) {
  const struct elf_versions *versions = &view->versions;
  audit->need_count = versions->count;
  audit->needs = ARENA_ARRAY(view->arena, struct version_need, versions->count);
  for (uint32_t i = 0; i < versions->count; i++)
    if (versions->by_index[i].name && versions->by_index[i].library)
      audit->needs[i].version = &versions->by_index[i];
  for (uint32_t i = 1; i < symbols->count; i++) {
    uint16_t index = elf_symbol_version(versions, i) & ELF_VERSION_INDEX_MASK;
    if (index >= versions->count || !audit->needs[index].version)
      continue;
    struct elf_symbol symbol = elf_symbol_at(symbols, i);
    const char *name = elf_symbol_name(symbols, &symbol);
    if (name)
      VECTOR_PUSH(&audit->needs[index].symbols, name);
  }
}

static bool has_entry(const struct elf_dynamic *dynamic, uint64_t tag) {
  for (size_t i = 0; i < dynamic->count; i++)
    if (elf_dynamic_at(dynamic, i).tag == tag)
      return true;
  return false;
}

static bool has_flag(const struct elf_dynamic *dynamic, uint64_t tag, uint64_t flag) {
  return elf_dynamic_value(dynamic, tag) & flag;
}

/* The addresses that become read-only after relocation. The loader protects whole pages, and leaves
   out a last one that PT_GNU_RELRO does not fill. */
struct relro_range {
  uint64_t start, end;
};

static struct relro_range find_relro(const struct elf_file *elf) {
  struct relro_range range = {0};
  for (uint32_t i = 0; i < elf->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(elf, i);
    if (segment.type == PT_GNU_RELRO && segment.memory_size)
      range = (struct relro_range){
          align_down(segment.address, SMALLEST_PAGE_SIZE),
          align_down(segment.address + segment.memory_size, SMALLEST_PAGE_SIZE)};
  }
  return range;
}

static bool is_in_relro(struct relro_range relro, uint64_t address, uint64_t size) {
  return !size || (address >= relro.start && address < relro.end && size <= relro.end - address);
}

static bool is_section_protected(const struct view *view, struct relro_range relro,
                                 const char *name) {
  struct elf_section section = elf_section_at(&view->elf, elf_find_section(&view->elf, name));
  return !(section.flags & SHF_WRITE) || is_in_relro(relro, section.address, section.size);
}

static bool are_plt_slots_protected(const struct view *view, struct relro_range relro) {
  struct elf_relocation_table slots =
      elf_loader_relocations(&view->elf, &view->dynamic, JMPREL_TABLE_INDEX);
  for (size_t i = 0; i < slots.count; i++)
    if (!is_in_relro(relro, elf_relocation_at(&slots, i).offset, elf_word_size(view->elf.encoding)))
      return false;
  return true;
}

/* The flags do not prove it: some linkers leave the GOT outside RELRO even with -z now, and
   patchelf moves the dynamic section out. With lazy binding, the PLT's slots must stay writable. */
static bool is_relro_full(const struct view *view, struct relro_range relro, bool binds_now) {
  struct elf_segment dynamic;
  if (elf_find_segment(&view->elf, PT_DYNAMIC, &dynamic) && dynamic.flags & PF_W &&
      !is_in_relro(relro, dynamic.address, dynamic.memory_size))
    return false;
  return (binds_now || !elf_dynamic_value(&view->dynamic, DT_PLTRELSZ)) &&
         are_plt_slots_protected(view, relro) && is_section_protected(view, relro, ".got");
}

/* A static PIE has no loader to bind lazily: it applies all its relocations as it starts. */
static void audit_dynamic_section(const struct view *view, struct audit *audit,
                                  struct relro_range relro) {
  const struct elf_dynamic *dynamic = &view->dynamic;
  bool is_static_pie = audit->kind == KIND_STATIC_PROGRAM && !has_entry(dynamic, DT_NEEDED);
  bool binds_now = is_static_pie || has_entry(dynamic, DT_BIND_NOW) ||
                   has_flag(dynamic, DT_FLAGS, DF_BIND_NOW) ||
                   has_flag(dynamic, DT_FLAGS_1, DF_1_NOW);
  audit->facts[FACT_BIND_NOW] = fact_of(binds_now);
  audit->facts[FACT_FULL_RELRO] = fact_of(is_relro_full(view, relro, binds_now));
  audit->facts[FACT_TEXT_RELOCATIONS] =
      fact_of(has_entry(dynamic, DT_TEXTREL) || has_flag(dynamic, DT_FLAGS, DF_TEXTREL));
  audit->run_path = elf_run_path(dynamic);
  audit->facts[FACT_RUN_PATH] = fact_of(audit->run_path && audit->run_path[0]);
}

/* A program that has no dynamic section keeps the slots of its indirect functions in .got.plt. */
static void audit_without_dynamic_section(const struct view *view, struct audit *audit,
                                          struct relro_range relro) {
  if (view->elf.section_count)
    audit->facts[FACT_FULL_RELRO] = fact_of(is_section_protected(view, relro, ".got") &&
                                            is_section_protected(view, relro, ".got.plt"));
  audit->facts[FACT_BIND_NOW] = FACT_YES;
  audit->facts[FACT_TEXT_RELOCATIONS] = audit->facts[FACT_RUN_PATH] = FACT_NO;
}

/* Without PT_GNU_STACK, the stack is as the kernel and the C library see fit. */
static void audit_segments(const struct view *view, struct audit *audit) {
  audit->facts[FACT_WRITABLE_CODE] = FACT_NO;
  for (uint32_t i = 0; i < view->elf.segment_count; i++) {
    struct elf_segment segment = elf_segment_at(&view->elf, i);
    if (segment.type == PT_GNU_STACK)
      audit->facts[FACT_EXECUTABLE_STACK] = fact_of(segment.flags & PF_X);
    if (segment.type == PT_LOAD && segment.flags & PF_W && segment.flags & PF_X)
      audit->facts[FACT_WRITABLE_CODE] = FACT_YES;
  }
}

/* A library such as libc.so.6 has an interpreter too, and older linkers set no DF_1_PIE. */
static enum file_kind kind_of_linked_file(const struct view *view) {
  struct elf_segment interpreter;
  bool has_interpreter = elf_find_segment(&view->elf, PT_INTERP, &interpreter);
  if (view->elf.header.type == ET_DYN && !has_flag(&view->dynamic, DT_FLAGS_1, DF_1_PIE) &&
      (!has_interpreter || has_entry(&view->dynamic, DT_SONAME)))
    return KIND_LIBRARY;
  return has_interpreter ? KIND_PROGRAM : KIND_STATIC_PROGRAM;
}

static void audit_linked_file(const struct view *view, struct audit *audit) {
  struct elf_segment dynamic;
  struct relro_range relro = find_relro(&view->elf);
  bool has_relro = relro.start < relro.end;
  audit->kind = kind_of_linked_file(view);
  audit->facts[FACT_PIE] = fact_of(view->elf.header.type == ET_DYN);
  audit->facts[FACT_RELRO] = fact_of(has_relro);
  audit_segments(view, audit);
  audit->knows_needs = view->dynamic.count || !elf_find_segment(&view->elf, PT_DYNAMIC, &dynamic);
  if (view->dynamic.count)
    audit_dynamic_section(view, audit, relro);
  else if (audit->knows_needs)
    audit_without_dynamic_section(view, audit, relro);
  if (!has_relro)
    audit->facts[FACT_FULL_RELRO] = FACT_NO;

  struct elf_symbol_table symbols;
  struct error error;
  if (!elf_open_dynamic_symbols(&view->elf, &view->dynamic, &symbols, &error))
    complain(view, "%s", error.message);
  audit_versions(view, audit, &symbols);
  if (audit->kind == KIND_STATIC_PROGRAM)
    audit_symbol_table(view, audit);
  else
    audit_calls(view, audit, &symbols);
}

static void audit_object(const struct view *view, struct audit *audit) {
  uint32_t marker = elf_find_section(&view->elf, ".note.GNU-stack");
  audit->kind = KIND_OBJECT;
  if (marker)
    audit->facts[FACT_EXECUTABLE_STACK] =
        fact_of(elf_section_at(&view->elf, marker).flags & SHF_EXECINSTR);
  audit_symbol_table(view, audit);
}

static bool guards_control_flow(const char *name) {
  for (size_t i = 0; i < COUNT_OF(control_flow_names); i++)
    if (same_text(name, control_flow_names[i]))
      return true;
  return false;
}

static void audit_property(const struct view *view, struct audit *audit,
                           const struct property_kind *kind) {
  if (!kind->bits[0] || !guards_control_flow(kind->bits[0]))
    return;
  struct cursor data =
      cursor_over(elf_find_property(&view->elf, kind->type), view->elf.encoding.big_endian);
  uint32_t bits = cursor_u32(&data);
  for (const char *const *name = kind->bits; *name; name++, bits >>= 1)
    if (bits & 1 && guards_control_flow(*name))
      VECTOR_PUSH(&audit->control_flow, *name);
}

struct audit audit_file(const struct view *view) {
  struct audit audit = {.kind = KIND_OTHER};
  uint16_t type = view->elf.header.type;
  if (type == ET_REL)
    audit_object(view, &audit);
  else if ((type == ET_EXEC || type == ET_DYN) && view->elf.segment_count)
    audit_linked_file(view, &audit);
  for (const struct property_kind *kind = view->machine->properties; kind && kind->name; kind++)
    audit_property(view, &audit, kind);
  return audit;
}

void audit_release(struct audit *audit) {
  for (uint32_t i = 0; i < audit->need_count; i++)
    VECTOR_RELEASE(&audit->needs[i].symbols);
  VECTOR_RELEASE(&audit->fortified_calls);
  VECTOR_RELEASE(&audit->unfortified_calls);
  VECTOR_RELEASE(&audit->control_flow);
}

/* The number is the last run of parts that start with a digit, as in OPENSSL_1_1_1b. So
   GLIBC_ABI_DT_X86_64_PLT has none. */
struct string version_family(const char *name) {
  const char *number = NULL;
  for (const char *part = name; (part = strchr(part, '_'));) {
    part++;
    if (!isdigit((unsigned char)*part))
      number = NULL;
    else if (!number)
      number = part;
  }
  return number ? string_between(name, number) : string_of(name);
}

/* Compares part by part, so that 2.9 comes before 2.10, whether dots or underscores part them. What
   follows the last part decides a tie, as in 1_1_1 and 1_1_1b. */
static int compare_version_numbers(const char *a, const char *b) {
  while (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
    char *a_end;
    char *b_end;
    unsigned long long a_part = strtoull(a, &a_end, 10);
    unsigned long long b_part = strtoull(b, &b_end, 10);
    if (a_part != b_part)
      return a_part < b_part ? -1 : 1;
    a = a_end + (ispunct((unsigned char)*a_end) != 0);
    b = b_end + (ispunct((unsigned char)*b_end) != 0);
  }
  return strcmp(a, b);
}

bool is_newer_version(const char *name, const char *other) {
  struct string family = version_family(name);
  return string_equal(family, version_family(other)) &&
         compare_version_numbers(name + family.length, other + family.length) > 0;
}

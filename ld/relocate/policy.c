#include "ld/relocate/policy.h"

#include "ld/report/messages.h"

/* A cell has an action for a fixed-address program, a PIE and a shared library. */
enum { OUTPUT_KINDS = TYPE_SHARED + 1 };

#define CELL(fixed, pie, shared)                                                                   \
  { [TYPE_FIXED] = ACTION_##fixed, [TYPE_PIE] = ACTION_##pie, [TYPE_SHARED] = ACTION_##shared }
#define ALWAYS(action) CELL(action, action, action)
#define IN_PROGRAM(action) CELL(action, action, ERROR)
#define IF_FIXED(action) CELL(action, ERROR, ERROR)

#define NUMBERS(cell)                                                                              \
  [CLASS_ABSOLUTE] = cell, [CLASS_SCRIPT_NUMBER] = cell, [CLASS_SCRIPT_ADDRESS] = cell,            \
  [CLASS_NULL] = cell
#define PREEMPTIBLE(cell)                                                                          \
  [CLASS_UNBOUND] = cell, [CLASS_INTERPOSABLE] = cell, [CLASS_IMPORTED_FUNCTION] = cell,           \
  [CLASS_IMPORTED_DATA] = cell, [CLASS_IMPORTED_IN_PLACE] = cell
#define PREEMPTIBLE_TLS(cell) [CLASS_INTERPOSABLE_TLS] = cell, [CLASS_IMPORTED_TLS] = cell
#define THREAD_LOCAL(cell)                                                                         \
  [CLASS_OWN_TLS] = cell, [CLASS_INTERPOSABLE_TLS] = cell, [CLASS_IMPORTED_TLS] = cell,            \
  [CLASS_NULL] = cell, [CLASS_UNBOUND] = cell

/* clang-format off */
static const uint8_t actions[USE_COUNT][CLASS_COUNT][OUTPUT_KINDS] = {
    [USE_POINTER] = {
        [CLASS_OWN]               = CELL(STATIC, RELATIVE, RELATIVE),
        [CLASS_OWN_IFUNC]         = CELL(CANONICAL_PLT, IRELATIVE, IRELATIVE),
        NUMBERS(ALWAYS(STATIC)),
        PREEMPTIBLE(ALWAYS(SYMBOLIC)),
    },
    /* A fixed-address program can do without patching its read-only pages. */
    [USE_READ_ONLY_POINTER] = {
        [CLASS_OWN]               = CELL(STATIC, RELATIVE, RELATIVE),
        [CLASS_OWN_IFUNC]         = CELL(CANONICAL_PLT, IRELATIVE, IRELATIVE),
        NUMBERS(ALWAYS(STATIC)),
        [CLASS_UNBOUND]           = CELL(STATIC, SYMBOLIC, SYMBOLIC),
        [CLASS_INTERPOSABLE]      = ALWAYS(SYMBOLIC),
        [CLASS_IMPORTED_FUNCTION] = CELL(CANONICAL_PLT, SYMBOLIC, SYMBOLIC),
        [CLASS_IMPORTED_DATA]     = CELL(COPY, SYMBOLIC, SYMBOLIC),
        [CLASS_IMPORTED_IN_PLACE] = ALWAYS(SYMBOLIC),
    },
    [USE_ADDRESS_BITS] = {
        [CLASS_OWN]               = IF_FIXED(STATIC),
        [CLASS_OWN_IFUNC]         = IF_FIXED(CANONICAL_PLT),
        NUMBERS(ALWAYS(STATIC)),
        [CLASS_UNBOUND]           = IN_PROGRAM(STATIC),
        [CLASS_IMPORTED_FUNCTION] = IF_FIXED(CANONICAL_PLT),
        [CLASS_IMPORTED_DATA]     = IF_FIXED(COPY),
    },
    [USE_PAGE_OFFSET] = {
        [CLASS_OWN]               = ALWAYS(STATIC),
        [CLASS_OWN_IFUNC]         = ALWAYS(CANONICAL_PLT),
        NUMBERS(ALWAYS(STATIC)),
        [CLASS_UNBOUND]           = IN_PROGRAM(STATIC),
        [CLASS_IMPORTED_FUNCTION] = IN_PROGRAM(CANONICAL_PLT),
        [CLASS_IMPORTED_DATA]     = IN_PROGRAM(COPY),
    },
    /* The distance to a number changes when the output moves. Kernels and boot loaders that
       relocate themselves use a script's addresses as if those moved with them. */
    [USE_DISTANCE] = {
        [CLASS_OWN]               = ALWAYS(STATIC),
        [CLASS_OWN_IFUNC]         = ALWAYS(CANONICAL_PLT),
        [CLASS_ABSOLUTE]          = IF_FIXED(STATIC),
        [CLASS_SCRIPT_NUMBER]     = IF_FIXED(STATIC),
        [CLASS_SCRIPT_ADDRESS]    = ALWAYS(STATIC),
        [CLASS_NULL]              = IF_FIXED(STATIC),
        [CLASS_UNBOUND]           = IF_FIXED(STATIC),
        [CLASS_IMPORTED_FUNCTION] = IN_PROGRAM(CANONICAL_PLT),
        [CLASS_IMPORTED_DATA]     = IN_PROGRAM(COPY),
    },
    [USE_DYNAMIC_DISTANCE] = {
        [CLASS_OWN]               = ALWAYS(STATIC),
        [CLASS_SCRIPT_ADDRESS]    = ALWAYS(STATIC),
        PREEMPTIBLE(ALWAYS(SYMBOLIC)),
    },
    /* Code tests a weak function before it calls it, and `--defsym f=1` is a stub for a function
       that is never called. */
    [USE_CALL] = {
        [CLASS_OWN]               = ALWAYS(STATIC),
        [CLASS_OWN_IFUNC]         = ALWAYS(PLT),
        [CLASS_ABSOLUTE]          = IF_FIXED(STATIC),
        [CLASS_SCRIPT_NUMBER]     = ALWAYS(STATIC),
        [CLASS_SCRIPT_ADDRESS]    = ALWAYS(STATIC),
        [CLASS_NULL]              = ALWAYS(STATIC),
        PREEMPTIBLE(ALWAYS(PLT)),
    },
    [USE_GOT_SLOT] = {
        [CLASS_OWN]               = ALWAYS(GOT),
        [CLASS_OWN_IFUNC]         = ALWAYS(GOT),
        NUMBERS(ALWAYS(GOT)),
        PREEMPTIBLE(ALWAYS(GOT)),
    },
    [USE_SIZE] = {
        [CLASS_OWN]               = ALWAYS(STATIC),
        [CLASS_OWN_IFUNC]         = ALWAYS(STATIC),
        [CLASS_OWN_TLS]           = ALWAYS(STATIC),
        NUMBERS(ALWAYS(STATIC)),
        PREEMPTIBLE(ALWAYS(SYMBOLIC)),
        PREEMPTIBLE_TLS(ALWAYS(SYMBOLIC)),
    },
    /* An assembler that could fold the difference would not have asked the loader either. */
    [USE_TERM] = {
        [CLASS_OWN]               = ALWAYS(STATIC),
        [CLASS_OWN_IFUNC]         = ALWAYS(STATIC),
        [CLASS_OWN_TLS]           = ALWAYS(STATIC),
        NUMBERS(ALWAYS(STATIC)),
        [CLASS_UNBOUND]           = IF_FIXED(STATIC),
        [CLASS_INTERPOSABLE]      = ALWAYS(STATIC),
        [CLASS_IMPORTED_FUNCTION] = IN_PROGRAM(CANONICAL_PLT),
        [CLASS_IMPORTED_DATA]     = IN_PROGRAM(COPY),
    },
    [USE_TLSGD]         = {THREAD_LOCAL(ALWAYS(TLSGD))},
    [USE_TLSDESC]       = {THREAD_LOCAL(ALWAYS(TLSDESC))},
    [USE_TLSLD]         = {THREAD_LOCAL(ALWAYS(TLSLD)), [CLASS_OWN] = ALWAYS(TLSLD)},
    [USE_GOTTP]         = {THREAD_LOCAL(ALWAYS(GOTTP))},
    [USE_GOTTP_ADDRESS] = {THREAD_LOCAL(CELL(GOTTP, GOTTP_RELATIVE, GOTTP_RELATIVE))},
    [USE_GOTTP_NEGATED] = {THREAD_LOCAL(ALWAYS(GOTTP_NEGATED))},
    /* The local-dynamic model means the library's own variable, even if that is exported. */
    [USE_DTPOFF] = {
        [CLASS_OWN_TLS]           = ALWAYS(STATIC),
        [CLASS_INTERPOSABLE_TLS]  = ALWAYS(STATIC),
        [CLASS_NULL]              = ALWAYS(STATIC),
        [CLASS_UNBOUND]           = IN_PROGRAM(STATIC),
    },
    [USE_TPOFF] = {
        [CLASS_OWN_TLS]           = IN_PROGRAM(STATIC),
        [CLASS_NULL]              = IN_PROGRAM(STATIC),
        [CLASS_UNBOUND]           = IN_PROGRAM(STATIC),
    },
    [USE_TPOFF_WORD] = {
        [CLASS_OWN_TLS]           = CELL(STATIC, STATIC, DYNAMIC_TPOFF),
        PREEMPTIBLE_TLS(ALWAYS(DYNAMIC_TPOFF)),
        [CLASS_NULL]              = ALWAYS(STATIC),
        [CLASS_UNBOUND]           = CELL(STATIC, STATIC, DYNAMIC_TPOFF),
    },
};
/* clang-format on */

/* A section's symbol, or a script's, has no type that says whether it is thread-local. */
static bool is_thread_local(const struct site *site) {
  const struct symbol *symbol = site->symbol;
  if (symbol->type == STT_TLS)
    return true;
  const struct input_section *section = symbol->section;
  if (!relocation_is_thread_local(site->rule.kind))
    return false;
  return symbol->is_assigned ||
         (section && symbol->state == SYMBOL_DEFINED && section->flags & SHF_TLS);
}

static bool is_protected(const struct symbol *imported) {
  return ELF64_ST_VISIBILITY(stored_symbol(imported->file, imported->index).other) == STV_PROTECTED;
}

static bool is_absolute(const struct symbol *imported) {
  return stored_symbol(imported->file, imported->index).section_field == SHN_ABS;
}

static enum symbol_class class_of_import(const struct link *link, const struct symbol *symbol) {
  if (symbol->type == STT_TLS)
    return CLASS_IMPORTED_TLS;
  if (is_protected(symbol))
    return CLASS_IMPORTED_IN_PLACE;
  if (symbol_is_function(symbol))
    return CLASS_IMPORTED_FUNCTION;
  return link->forbids_copies || is_absolute(symbol) ? CLASS_IMPORTED_IN_PLACE
                                                     : CLASS_IMPORTED_DATA;
}

/* Whether the loader could not store a constant here, or the distance to one. A library's own
   constants, and its missing weak symbols, then count as what they are now. */
static bool is_too_narrow(const struct link *link, const struct site *site) {
  return site->rule.use == USE_ADDRESS_BITS ||
         (site->rule.use == USE_DISTANCE && site->rule.size < link->word_size &&
          !(link->target->is_branch && link->target->is_branch(site)));
}

static enum symbol_class class_of(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  if (symbol_is_undefined_weak(symbol) && is_too_narrow(link, site))
    return CLASS_NULL;
  if (symbol->state == SYMBOL_UNDEFINED || symbol->state == SYMBOL_DISCARDED)
    return symbol->is_preemptible ? CLASS_UNBOUND : CLASS_NULL;
  if (symbol->state == SYMBOL_SHARED)
    return class_of_import(link, symbol);
  if (is_thread_local(site))
    return symbol->is_preemptible ? CLASS_INTERPOSABLE_TLS : CLASS_OWN_TLS;
  if (symbol->is_preemptible && (symbol->section || !is_too_narrow(link, site)))
    return CLASS_INTERPOSABLE;
  if (symbol->section)
    return symbol->type == STT_GNU_IFUNC ? CLASS_OWN_IFUNC : CLASS_OWN;
  if (!symbol->is_assigned)
    return CLASS_ABSOLUTE;
  return symbol->is_script_number ? CLASS_SCRIPT_NUMBER : CLASS_SCRIPT_ADDRESS;
}

/* On x86 one type serves for branches and for addresses. */
static enum relocation_use use_of_distance(const struct link *link, const struct site *site,
                                           enum symbol_class class) {
  const struct link_target *target = link->target;
  if (site->rule.kind != RELOCATION_PC_RELATIVE)
    return USE_DISTANCE;
  bool is_call = target->is_branch && target->is_branch(site);
  if (is_call && (class == CLASS_NULL || class == CLASS_SCRIPT_NUMBER))
    return USE_CALL;
  if (target->defers_to_loader && target->defers_to_loader(link, site))
    return USE_DYNAMIC_DISTANCE;
  return is_call && site->symbol->is_preemptible ? USE_CALL : USE_DISTANCE;
}

static enum relocation_use use_of(const struct link *link, const struct site *site,
                                  enum symbol_class class) {
  if (site->rule.use == USE_DISTANCE)
    return use_of_distance(link, site, class);
  if (site->rule.use == USE_POINTER && !(site->section->output->flags & SHF_WRITE))
    return USE_READ_ONLY_POINTER;
  return site->rule.use;
}

enum action look_up_action(const struct link *link, const struct site *site) {
  if (site->rule.use == USE_NOTHING)
    return ACTION_STATIC;
  enum symbol_class class = class_of(link, site);
  return actions[use_of(link, site, class)][class][link->settings->type];
}

unsigned uses_needing_nothing(const struct link *link) {
  unsigned uses = 0;
  for (unsigned use = 0; use < USE_COUNT; use++)
    uses |= (unsigned)(actions[use][CLASS_OWN][link->settings->type] == ACTION_STATIC) << use;
  return uses;
}

static const char *explain_in_place(struct link *link, const struct symbol *symbol) {
  if (is_absolute(symbol))
    return "can not reach a shared library's absolute symbol; recompile with -fPIC";
  if (!is_protected(symbol))
    return "needs a copy relocation, which -z nocopyreloc or indirect extern access forbids; "
           "recompile with -fPIC";
  return arena_printf(link_arena(link), "would be a %s in %s; recompile with -fPIC",
                      symbol_is_function(symbol)
                          ? "non-canonical reference to canonical protected function"
                          : "copy relocation against non-copyable protected symbol",
                      symbol->file->path);
}

const char *explain_refusal(struct link *link, const struct site *site) {
  if (site->rule.use == USE_UNSUPPORTED)
    return "has an addend, which its GOT slot can not hold; add that to the loaded address";
  enum symbol_class class = class_of(link, site);
  bool is_variable =
      class == CLASS_OWN_TLS || class == CLASS_INTERPOSABLE_TLS || class == CLASS_IMPORTED_TLS;
  bool is_undefined = class == CLASS_NULL || class == CLASS_UNBOUND;
  bool is_tls_use = relocation_is_thread_local(site->rule.kind);
  if (!is_undefined && is_variable != is_tls_use)
    return is_tls_use ? "is a TLS reference, which mismatches the non-TLS definition"
                      : "is a non-TLS reference, which mismatches the TLS definition";
  if (class == CLASS_ABSOLUTE || class == CLASS_SCRIPT_NUMBER)
    return "is disallowed: the distance to an absolute symbol changes when the output is loaded; "
           "reach it through the GOT (-fPIC), or link with -no-pie";
  if (class == CLASS_IMPORTED_IN_PLACE && !is_shared(link))
    return explain_in_place(link, site->symbol);
  if (class == CLASS_IMPORTED_TLS || (class == CLASS_UNBOUND && site->rule.use == USE_DTPOFF))
    return "can not reach another module's variable; recompile with -ftls-model=initial-exec";
  if (is_shared(link))
    return "can not be used when making a shared object; recompile with -fPIC";
  return "can not be used when making a PIE object; recompile with -fPIE";
}

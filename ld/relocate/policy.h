/* What each relocation takes. One table gives an action for how the relocation uses its symbol,
   for the class of that symbol, and for the kind of output. A cell that is empty is an error. */
#ifndef BINLITE_LD_RELOCATE_POLICY_H
#define BINLITE_LD_RELOCATE_POLICY_H

#include "ld/link.h"

enum symbol_class {
  CLASS_OWN,            /* It lies in the output, and no other module can replace it. */
  CLASS_OWN_IFUNC,      /* The same, but a resolver has to be asked for its address. */
  CLASS_ABSOLUTE,       /* A number, which does not move with the output. */
  CLASS_SCRIPT_NUMBER,  /* The same, from `name = 42` in a script or --defsym. */
  CLASS_SCRIPT_ADDRESS, /* A script has computed it, outside any section. */
  CLASS_NULL,           /* Undefined, and so zero. */
  CLASS_UNBOUND,        /* Undefined, but the loader may find it. */
  CLASS_INTERPOSABLE,   /* A library's own, which the loader may bind to another module's. */
  CLASS_IMPORTED_FUNCTION,
  CLASS_IMPORTED_DATA,
  CLASS_IMPORTED_IN_PLACE, /* Protected, absolute, or copies are forbidden: it has no stand-in. */
  CLASS_OWN_TLS,
  CLASS_INTERPOSABLE_TLS,
  CLASS_IMPORTED_TLS,
  CLASS_COUNT,
};

enum action {
  ACTION_ERROR,
  ACTION_STATIC,        /* The linker fills the field in, and that is all. */
  ACTION_RELATIVE,      /* The loader adds the output's base. */
  ACTION_SYMBOLIC,      /* The loader looks the symbol up, and applies the same relocation. */
  ACTION_IRELATIVE,     /* The loader asks the resolver. */
  ACTION_PLT,           /* The branch goes to a PLT entry. */
  ACTION_CANONICAL_PLT, /* A PLT entry is the function's address, in every module. */
  ACTION_COPY,          /* The variable is copied into the program. */
  ACTION_GOT,
  ACTION_TLSGD,
  ACTION_TLSLD,
  ACTION_TLSDESC,
  ACTION_GOTTP,          /* A GOT slot with the offset from the thread pointer. */
  ACTION_GOTTP_RELATIVE, /* The same, and the loader moves the slot's address in the field. */
  ACTION_GOTTP_NEGATED,
  ACTION_DYNAMIC_TPOFF, /* The loader puts that offset in the field itself. */
};

enum action look_up_action(const struct link *link, const struct site *site);

/* The table's answers for the commonest relocations, without the cost of finding a class. */
static ALWAYS_INLINE enum action action_for(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  enum relocation_use use = site->rule.use;
  if (UNLIKELY(symbol->type >= STT_TLS))
    return look_up_action(link, site);
  if (symbol->is_preemptible && use == USE_CALL)
    return ACTION_PLT;
  if (symbol->section && !symbol->is_preemptible && (use == USE_CALL || use == USE_DISTANCE))
    return ACTION_STATIC;
  return use == USE_GOT_SLOT ? ACTION_GOT : look_up_action(link, site);
}

/* A bit for each enum relocation_use that is ACTION_STATIC for CLASS_OWN, in any section. */
unsigned uses_needing_nothing(const struct link *link);

/* Why the action for SITE is ACTION_ERROR, and what to do, as the end of a message. */
const char *explain_refusal(struct link *link, const struct site *site);

/* The cheapest way in which code can find a thread-local variable, whatever it was compiled to. */
static inline enum tls_model cheapest_tls_model(const struct link *link,
                                                const struct symbol *symbol) {
  if (!is_executable(link))
    return TLS_AS_COMPILED;
  return symbol->is_preemptible ? TLS_INITIAL_EXEC : TLS_LOCAL_EXEC;
}

/* The type of the loader's relocation that stores the thread-pointer offset that SITE asks for. */
static inline uint32_t tpoff_type(const struct link *link, const struct site *site) {
  return site->rule.base == BASE_NEGATED ? link->target->negated_tpoff_type
                                         : link->machine->dynamic.tls_thread_offset;
}

#endif

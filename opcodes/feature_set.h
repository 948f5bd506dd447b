/* Sets of processor features, and what an instruction requires of one, for any machine.
   opcodes/generator/features.h numbers a machine's features and writes its tables of them. */
#ifndef BINLITE_OPCODES_FEATURE_SET_H
#define BINLITE_OPCODES_FEATURE_SET_H

#include "support/string.h"

enum { FEATURE_SET_WORDS = 6, MAX_FEATURES = FEATURE_SET_WORDS * 64 };

/* A bit for each feature. All zeros is the empty set. */
struct feature_set {
  uint64_t words[FEATURE_SET_WORDS];
};

static inline bool feature_set_has(const struct feature_set *set, unsigned feature) {
  return set->words[feature / 64] >> feature % 64 & 1;
}

/* These two change one bit. feature_set_enable and feature_set_disable follow implications. */
static inline void feature_set_add(struct feature_set *set, unsigned feature) {
  set->words[feature / 64] |= UINT64_C(1) << feature % 64;
}

static inline void feature_set_remove(struct feature_set *set, unsigned feature) {
  set->words[feature / 64] &= ~(UINT64_C(1) << feature % 64);
}

static inline void feature_set_add_all(struct feature_set *set, const struct feature_set *other) {
  for (unsigned i = 0; i < FEATURE_SET_WORDS; i++)
    set->words[i] |= other->words[i];
}

static inline bool feature_set_equal(const struct feature_set *a, const struct feature_set *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

enum { FEATURE_NAME_ROOM = 32 };

/* A row of a machine's array of features. Its index is the feature's number. */
struct feature {
  char name[FEATURE_NAME_ROOM];
  struct feature_set closure; /* The feature and all that it implies, directly or not. */
};

/* Sets *NUMBER to the index of NAME among the COUNT FEATURES. */
bool feature_find(const struct feature *features, size_t count, struct string name,
                  unsigned *number);

/* Adds a feature and all that it implies. */
static inline void feature_set_enable(struct feature_set *set, const struct feature *features,
                                      unsigned number) {
  feature_set_add_all(set, &features[number].closure);
}

/* Removes a feature, and each of the first COUNT FEATURES that implies it. */
void feature_set_disable(struct feature_set *set, const struct feature *features, size_t count,
                         unsigned number);

enum { MAX_REQUIREMENT_TERMS = 15, FEATURE_ENDS_CLAUSE = 1 << 15 };

/* What an instruction needs: a list of clauses, each of which lists features of which one will do.
   A term is a feature's number, with FEATURE_ENDS_CLAUSE in the last one of its clause. */
struct feature_requirement {
  uint16_t term_count;
  uint16_t terms[MAX_REQUIREMENT_TERMS];
};

static inline bool feature_set_meets(const struct feature_set *set,
                                     const struct feature_requirement *requirement) {
  bool clause_is_met = false;
  for (unsigned i = 0; i < requirement->term_count; i++) {
    unsigned term = requirement->terms[i];
    clause_is_met |= feature_set_has(set, term % FEATURE_ENDS_CLAUSE);
    if (term & FEATURE_ENDS_CLAUSE) {
      if (!clause_is_met)
        return false;
      clause_is_met = false;
    }
  }
  return true;
}

enum { MISSING_FEATURES_ROOM = MAX_REQUIREMENT_TERMS * (FEATURE_NAME_ROOM + 8) };

/* For a message: the clauses of REQUIREMENT that SET does not meet, in words such as
   "`zbb' or `zbkb', and `c'". Returns ROOM. */
const char *describe_missing_features(char room[MISSING_FEATURES_ROOM],
                                      const struct feature *features, const struct feature_set *set,
                                      const struct feature_requirement *requirement);

#endif

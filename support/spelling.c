#include "support/spelling.h"

#include "support/bits.h"

/* Whether A becomes B in at most EDITS insertions, deletions, changes and swaps of neighbours.
   With so few edits allowed, trying each is quicker than filling a table. */
static bool within_edits(struct string a, struct string b, unsigned edits) {
  while (a.length && b.length && *a.data == *b.data) {
    a = (struct string){a.data + 1, a.length - 1};
    b = (struct string){b.data + 1, b.length - 1};
  }
  if (a.length == 0 || b.length == 0)
    return a.length + b.length <= edits;
  if (edits == 0)
    return false;

  struct string a_rest = {a.data + 1, a.length - 1};
  struct string b_rest = {b.data + 1, b.length - 1};
  bool swapped = a_rest.length && b_rest.length && a.data[0] == b.data[1] && a.data[1] == b.data[0];
  return within_edits(a_rest, b_rest, edits - 1) || within_edits(a_rest, b, edits - 1) ||
         within_edits(a, b_rest, edits - 1) ||
         (swapped && within_edits((struct string){a.data + 2, a.length - 2},
                                  (struct string){b.data + 2, b.length - 2}, edits - 1));
}

void spelling_consider(struct spelling_search *search, struct string candidate) {
  enum { MOST_EDITS = 2, LETTERS_PER_EDIT = 4 };
  unsigned allowed = search->best.length
                         ? search->best_distance - 1
                         : (unsigned)min_u64(search->typed.length / LETTERS_PER_EDIT, MOST_EDITS);
  for (unsigned edits = 1; edits <= allowed; edits++) {
    if (within_edits(search->typed, candidate, edits)) {
      search->best = candidate;
      search->best_distance = edits;
      return;
    }
  }
}

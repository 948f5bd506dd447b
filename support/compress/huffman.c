/* Huffman's algorithm, and a repair for codes that come out too long. */
#include "support/compress/huffman.h"

#include "support/bits.h"
#include "support/sort.h"

#include <string.h>

/* Counts the leaves at each depth of the best tree, with those below MAX_DEPTH moved up to it.
   The leaves are sorted, and inner nodes are made in rising order, so no heap is needed. */
static void count_depths(const struct sort_key *leaves, unsigned count, unsigned max_depth,
                         unsigned *at_depth) {
  uint64_t weight[2 * HUFFMAN_MAX_SYMBOLS];
  uint16_t parent[2 * HUFFMAN_MAX_SYMBOLS];
  uint16_t depth[2 * HUFFMAN_MAX_SYMBOLS];
  for (unsigned i = 0; i < count; i++)
    weight[i] = leaves[i].key;
  unsigned root = 2 * count - 2;
  unsigned leaf = 0;
  unsigned inner = count;
  for (unsigned made = count; made <= root; made++) {
    weight[made] = 0;
    for (unsigned side = 0; side < 2; side++) {
      bool take_leaf = leaf < count && (inner == made || weight[leaf] <= weight[inner]);
      unsigned child = take_leaf ? leaf++ : inner++;
      weight[made] += weight[child];
      parent[child] = (uint16_t)made;
    }
  }
  depth[root] = 0;
  for (unsigned node = root; node-- > 0;)
    depth[node] = depth[parent[node]] + 1;
  for (unsigned i = 0; i < count; i++)
    at_depth[min_u64(depth[i], max_depth)]++;
}

/* Moving leaves up has overfilled the code. Each step frees one place at the last level, by
   pairing a leaf from there with the deepest leaf above it. */
static void make_leaves_fit(unsigned *at_depth, unsigned max_depth) {
  uint32_t places = 0;
  for (unsigned depth = 1; depth <= max_depth; depth++)
    places += at_depth[depth] << (max_depth - depth);
  for (; places > UINT32_C(1) << max_depth; places--) {
    unsigned depth = max_depth - 1;
    while (!at_depth[depth])
      depth--;
    at_depth[depth]--;
    at_depth[depth + 1] += 2;
    at_depth[max_depth]--;
  }
}

void huffman_lengths(const uint32_t *counts, unsigned symbols, unsigned max_length,
                     uint8_t *lengths) {
  struct sort_key leaves[HUFFMAN_MAX_SYMBOLS];
  unsigned count = 0;
  for (unsigned symbol = 0; symbol < symbols; symbol++)
    if (counts[symbol])
      leaves[count++] = (struct sort_key){counts[symbol], symbol};
  for (unsigned symbol = 0; count < 2; symbol++)
    if (!counts[symbol])
      leaves[count++] = (struct sort_key){0, symbol};
  sort_keys(leaves, count);

  unsigned at_depth[HUFFMAN_MAX_LENGTH + 1] = {0};
  count_depths(leaves, count, max_length, at_depth);
  make_leaves_fit(at_depth, max_length);
  memset(lengths, 0, symbols);
  const struct sort_key *rarest = leaves;
  for (unsigned length = max_length; length > 0; length--)
    for (unsigned i = 0; i < at_depth[length]; i++)
      lengths[(rarest++)->item] = (uint8_t)length;
}

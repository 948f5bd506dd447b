/* Has one symbol of each kind that strip and objcopy tell apart. */
#include <stdio.h>

int counter = 40;
static int step = 2;
__attribute__((visibility("hidden"))) int hidden_total;

static int advance(void) { return counter += step; }

int main(void) {
  hidden_total = advance();
  printf("%d\n", hidden_total);
  return 0;
}

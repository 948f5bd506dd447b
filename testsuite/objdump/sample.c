#include <stdio.h>

int scale = 3;
static int zeros[4];

static inline int square(int x) { return x * x; }

int sum(int count);

int sum(int count) {
  int total = 0;
  for (int i = 0; i < count; i++) {
    if (i & 1)
      total += square(i + scale);
    else
      puts("even");
  }
  return total + zeros[count & 3];
}

int main(int argc, char **argv) { return sum(argc) + !argv; }

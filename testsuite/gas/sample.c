/* A little of everything that a compiler hands to an assembler. */
int printf(const char *format, ...);

static _Thread_local int calls;
static double weights[64];
long double scale = 1.5L;

static int classify(int n) {
  calls++;
  switch (n % 7) {
  case 0:
    return n / 3;
  case 1:
    return n * calls;
  case 2:
    return printf("%s", "");
  case 3:
    return (int)(n * scale);
  case 5:
    return n << 4;
  default:
    return -n;
  }
}

int main(void) {
  double sum = 0;
  for (int i = 0; i < 64; i++)
    weights[i] = classify(i);
  for (int i = 0; i < 64; i++)
    sum += weights[i] * weights[63 - i];
  printf("%d %.0f\n", calls, sum);
  return 0;
}

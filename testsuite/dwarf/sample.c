/* A function that is inlined twice over, and data of several kinds. The tests name its lines. */
#define LIMIT 5

struct point {
  int x, y;
};

int report(int value);
int outer(int count);
struct point origin;

static inline __attribute__((always_inline)) int innermost(int value) { return report(value) * 3; }

static inline __attribute__((always_inline)) int middle(int value) {
  return value > LIMIT ? innermost(value) + 1 : value;
}

int outer(int count) {
  int sum = origin.x;
  for (int i = 0; i < count; i++)
    sum += middle(i);
  return sum;
}

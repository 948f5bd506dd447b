/* A second unit, which shares a type with the first. */
struct point {
  int x, y;
};

extern struct point origin;
int outer(int count);
int report(int value);

int report(int value) { return value + origin.y; }

int main(int argc, char **argv) { return outer(argc) + !argv; }

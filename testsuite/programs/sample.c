/* A little of everything that an object file holds: code, data, strings, TLS and a jump table. */
int puts(const char *text);
int report(int choice);

struct counter {
  const char *name;
  unsigned count : 12;
};

static struct counter counters[] = {{"even", 0}, {"odd", 1}};
static _Thread_local int depth;

static int weigh(int choice) {
  switch (choice) {
  case 0:
    return depth;
  case 1:
    return puts("one");
  case 2:
    return depth * 7;
  case 3:
    return counters[1].count;
  case 4:
    return puts("four") + 1;
  default:
    return -choice;
  }
}

int report(int choice) {
  depth++;
  counters[choice & 1].count++;
  return puts(counters[choice & 1].name) + weigh(choice);
}

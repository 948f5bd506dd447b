/* Has something for each of readelf's listings: data, thread-local data, and calls into libc. */
#include <stdio.h>

int a_counter_with_a_name_that_is_too_long_for_a_narrow_listing = 42;
_Thread_local int per_thread;

int main(void) {
  per_thread += a_counter_with_a_name_that_is_too_long_for_a_narrow_listing;
  return puts("hello") < 0;
}

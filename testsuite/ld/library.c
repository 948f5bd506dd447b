/* The other half of features.c. */
int library_function(void);
int (*library_function_address(void))(void);
int library_thread_sum(void);

int library_value = 41;
_Thread_local int library_thread_value = 5;
static _Thread_local int one = 1, two = 2;

int library_function(void) { return library_value; }

int (*library_function_address(void))(void) { return library_function; }

int library_thread_sum(void) { return library_thread_value + one++ + two++; }

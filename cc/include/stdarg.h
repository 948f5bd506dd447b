/* C11 7.16: variable arguments. With __need___va_list, glibc's headers ask only for the type. */
#ifndef __GNUC_VA_LIST
#define __GNUC_VA_LIST
typedef __builtin_va_list __gnuc_va_list;
#endif

#if !defined __need___va_list && !defined va_start
typedef __builtin_va_list va_list;
#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(target, source) __builtin_va_copy(target, source)
#define __va_copy(target, source) __builtin_va_copy(target, source)
#define va_end(list) __builtin_va_end(list)
#endif

#undef __need___va_list

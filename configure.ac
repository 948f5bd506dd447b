AC_PREREQ([2.69])
AC_INIT([binlite], [0.1.0])
AC_CONFIG_SRCDIR([support/program.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects nostdinc tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AC_PROG_CC
AC_PROG_RANLIB
AC_CHECK_TOOL([AR], [ar])
AC_PROG_LN_S

AC_ARG_VAR([CC_FOR_BUILD], [C compiler for the table generators, which run during the build])
AS_IF([test "$cross_compiling" = yes], [: "${CC_FOR_BUILD=cc}"], [: "${CC_FOR_BUILD=$CC}"])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

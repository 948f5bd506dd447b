/* C11 7.23: functions that do not return. */
#ifndef __BINLITE_STDNORETURN_H
#define __BINLITE_STDNORETURN_H

#define noreturn _Noreturn

#endif

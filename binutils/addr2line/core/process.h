/* A process as its core file has it: threads, memory and modules. */
#ifndef BINLITE_BINUTILS_ADDR2LINE_CORE_PROCESS_H
#define BINLITE_BINUTILS_ADDR2LINE_CORE_PROCESS_H

#include "bfdlite/dwarf/frame_search.h"
#include "bfdlite/elf/core.h"
#include "binutils/addr2line/machine.h"
#include "binutils/addr2line/module_file.h"

/* .eh_frame, .debug_frame, and the .debug_frame of a separate debug file. */
enum { FRAME_SEARCH_COUNT = 3 };

struct module {
  const char *path; /* As the process knew it. */
  uint64_t start, end;
  uint64_t bias;        /* What the loader added to the file's addresses. */
  struct span build_id; /* From the core. Empty if it is not there. */
  struct module_file found;

  struct dwarf_frame_search frame_searches[FRAME_SEARCH_COUNT];
  size_t frame_search_count; /* They are opened as they are needed. */
};

/* One function on a thread's stack. */
struct call {
  uint64_t address;
  struct module *module;  /* Null if the address is in none. */
  bool is_return_address; /* Else the thread stopped there, or a signal interrupted it. */
  bool is_signal_return;  /* The code that a signal's handler returns to. */
  bool is_guess;          /* It was found without an unwind table. */
  struct answer answer;
};

struct thread {
  struct elf_thread_status status;
  struct VECTOR(struct call) calls; /* The innermost first. */
  bool is_complete;                 /* The last call is known to have no caller. */
};

struct process {
  const char *path;
  struct elf_file core;
  const struct machine *machine;
  struct arena arena;

  struct string command;
  uint32_t signal; /* Zero if a debugger wrote the core of a process that was running. */
  bool has_fault_address;
  uint64_t fault_address, signature_bits;
  struct span auxiliary_vector, mapped_files;
  struct VECTOR(struct thread) threads; /* The one that got the signal is first. */

  struct range_index dumped; /* Items index the core's segments. */
  struct VECTOR(struct module *) modules;
  struct range_index module_ranges; /* Items index `modules`. */
};

bool open_process(struct process *process, struct span core, struct error *error);

/* The value of an AT_ entry that the kernel gave the program, or 0. */
uint64_t auxiliary_value(const struct process *process, uint64_t type);

/* The bytes that the core has from ADDRESS on. */
struct span dumped_bytes_at(const struct process *process, uint64_t address);

/* The same or else, since a core leaves out code and constants, those of a module's file. */
struct span bytes_at(const struct process *process, uint64_t address);
bool read_word(const struct process *process, uint64_t address, uint64_t *value);

struct module *module_at(const struct process *process, uint64_t address);
void find_modules(struct process *process, const struct module_search *search);

/* Fills in the thread's calls, up to a count of LIMIT, but not their answers. */
void unwind_thread(const struct process *process, struct thread *thread, size_t limit);

/* An address within the instruction that was running, or that made the call. */
static inline uint64_t address_in_call(const struct call *call) {
  return call->address - (call->is_return_address && !call->is_signal_return);
}

void write_process(struct writer *out, const struct process *process,
                   const struct answer_style *style);

#endif

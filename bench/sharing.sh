# How much of a large job is serial, from its times on one thread and on two, by Amdahl's law.
# shellcheck shell=bash disable=SC2154,SC2034 # Variables are shared with the other files here.

print_sharing_heading() {
  printf '\n### More cores\n\n'
  echo '| Job | One thread | Two | Serial share | Predicted for 16 |'
  echo '|---|--:|--:|--:|--:|'
}

# share NAME TOOL ARGUMENT... prints a row.
share() {
  local name=$1 commands=("env BINLITE_THREADS=1 $bin/$2" "env BINLITE_THREADS=2 $bin/$2")
  shift 2
  is_wanted "$name" || return 0
  time_in_turn "$@"
  awk -v name="$name" -v one="${medians[0]}" -v two="${medians[1]}" 'BEGIN {
    serial = 2 * two > one ? 2 * two / one - 1 : 0
    printf "| %s | %.1f ms | %.1f ms | %.0f%% | %.0f ms |\n", name, one / 1000, two / 1000,
      100 * serial, one * (serial + (1 - serial) / 16) / 1000 }'
}

sharing_jobs() {
  local words
  share "objdump -d, cc1plus" objdump -d "$cc1plus"
  mapfile -t words < <(link_line "${python_link[@]}")
  share "ld, python with debug info" ld "${words[@]}"
  mapfile -t words < <(link_line "${llvm_link[@]}")
  share "ld, libLLVM.so" ld "${words[@]}"
}

# Timing: which peers a program has, and the median of runs that take turns.
# shellcheck shell=bash disable=SC2154 # The folders and $only are set by bench/run.

most_runs=21
microseconds_per_command=1000000

# The commands that do TOOL's job for TRIPLE, one to a line, whether or not they are installed.
peers_of() {
  local tool=$1 triple=$2 gnu
  gnu=$references/${triple%%-*}-conda-linux-gnu
  [[ -x $gnu-$tool && $triple != *-mingw32 ]] || gnu=$triple
  case $tool in
    cc) printf '%s\n' "gcc -O0" tcc ;;
    as) printf '%s\n' "$gnu-as" "llvm-mc --filetype=obj -triple=$triple $llvm_mc_features" ;;
    ld) printf '%s\n' "$gnu-ld.bfd" "$triple-ld.gold" ld.lld mold ;;
    gcov) echo gcov ;;
    dwp) printf '%s\n' "$triple-dwp" llvm-dwp ;;
    c++filt) printf '%s\n' "$gnu-c++filt" llvm-cxxfilt ;;
    *) printf '%s\n' "$gnu-$tool" "llvm-$tool" "eu-$tool" ;;
  esac
}

is_wanted() { [[ $1 =~ $only ]]; }

# A job that edits a file in place names the original in $edited.
reset_output() {
  rm -f out
  [[ -z ${edited:-} ]] || cp "$edited" out
}

# Runs a command on $stdin, and prints the microseconds that it took.
time_once() {
  reset_output
  local start=${EPOCHREALTIME/./}
  "$@" <"${stdin:-/dev/null}" >/dev/null 2>&1
  echo $((${EPOCHREALTIME/./} - start))
}

# Prints a command's peak memory in MiB. Fails if it cannot do the job, or writes next to nothing.
peak_memory() {
  local whole=()
  # mold's parent process exits before the child that did the work.
  [[ $1 != mold ]] || whole=(--no-fork)
  reset_output
  ulimit -f $((4 << 20))
  timeout 30 /usr/bin/time -f %M -o peak "$@" "${whole[@]}" <"${stdin:-/dev/null}" >text 2>/dev/null &&
    [[ -s text || -s out ]] && echo $((($(<peak) + 512) / 1024))
}

median() { tr ' ' '\n' <<<"$*" | sort -n | sed -n "$((($# + 1) / 2))p"; }

# Gives each of $commands the same arguments in turn, and sets $medians.
# shellcheck disable=SC2086 # A command and a list of times are both several words.
time_in_turn() {
  local times=() spent=() run i took
  for ((run = 0; run < most_runs; run++)); do
    for i in "${!commands[@]}"; do
      ((run < 3 || ${spent[i]:-0} < microseconds_per_command)) || continue
      took=$(time_once ${commands[i]} "$@")
      times[i]+=" $took"
      spent[i]=$((${spent[i]:-0} + took))
    done
  done
  medians=()
  for i in "${!commands[@]}"; do medians[i]=$(median ${times[i]}); done
}

print_comparison_heading() {
  printf '\n### %s\n\n' "$1"
  echo '| Job | binlite | Fastest peer | Ratio | Ratio to GNU | Memory, ours and the peer'"'"'s |'
  echo '|---|--:|---|--:|--:|--:|'
}

print_comparison() {
  local name=$1 best=1 gnu=0 i
  [[ ${commands[1]} != @(gcc|gcov|*-linux-gnu-|*-gnueabihf-|*-mingw32-)* ]] || gnu=${medians[1]}
  for i in "${!commands[@]}"; do
    if ((i > 0 && medians[i] < medians[best])); then best=$i; fi
  done
  printf '%s\t' "$name" "${medians[0]}" "${commands[best]%% *}" "${medians[best]}" "$gnu" \
    "${memory[0]}" "${memory[best]}" | sed 's/\t$/\n/' | tee -a "$results" | awk -F '\t' '{
      sub(/.*-(linux-gnu|gnueabihf|mingw32)-/, "GNU ", $3)
      printf "| %s | %.1f ms | %s, %.1f ms | %.1f× | %s | %d and %d MiB |\n",
        $1, $2 / 1000, $3, $4 / 1000, $4 / $2, $5 ? sprintf("%.1f×", $5 / $2) : "-", $6, $7 }'
}

# compare_commands NAME ARGUMENT... prints a row for the commands on standard input, ours first.
compare_commands() {
  local name=$1 commands=() memory=() command peak
  shift
  while read -r command; do
    # shellcheck disable=SC2086 # A command may be several words.
    if peak=$(peak_memory $command "$@"); then
      commands+=("$command")
      memory+=("$peak")
    elif ((${#commands[@]} == 0)); then
      echo "$name: binlite failed" >&2
      return 1
    fi
  done
  ((${#commands[@]} > 1)) || return 0
  time_in_turn "$@"
  print_comparison "$name"
}

# compare NAME TOOL ARGUMENT... does that for TOOL and its peers. $stdin and $triple may be set.
compare() {
  local name=$1 tool=$2 triple=${triple:-x86_64-linux-gnu}
  shift 2
  compare_commands "$name" "$@" \
    < <(if [[ $tool == @(cc|gcov) ]]; then echo "$bin/$tool"; else echo "$bin/$triple-$tool"; fi; peers_of "$tool" "$triple")
}

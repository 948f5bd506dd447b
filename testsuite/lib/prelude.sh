# shellcheck shell=bash
# What every test script starts with. Any command that fails ends the script, in a pipe too.
set -e -o pipefail
shopt -s inherit_errexit

# The command must fail with status 1. Bash's own `!` asserts nothing, since -e ignores it.
fails() {
  local status=0
  "$@" || status=$?
  [ "$status" -eq 1 ] || { echo "expected status 1, not $status, from: $*" >&2 && exit 2; }
}

# `grep -q` stops at its first match. This reads on, so that the pipe's writer does not die of
# SIGPIPE and fail the script. For the same reason, tests use `sed -n 1p` after a pipe, not `head`.
grep() {
  local status=0
  command grep "$@" || status=$?
  if [[ $1 == -*q* && -p /dev/stdin ]]; then cat >/dev/null; fi
  return "$status"
}

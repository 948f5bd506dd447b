# shellcheck shell=bash
# Completes the options of the programs in this folder, under their plain names and their triples.
# Source it from ~/.bashrc.

_binlite_folder=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)

# The program is asked each time, since the options of as depend on its triple.
_binlite_complete() {
  local name=${1##*/}
  local program=${name##*-}
  eval "$("$_binlite_folder/$name" --help=bash)"
  "_bl_${program%.bfd}"
}

for _binlite_path in "$_binlite_folder"/*; do
  if [[ -f $_binlite_path && -x $_binlite_path ]]; then
    complete -o default -F _binlite_complete "${_binlite_path##*/}"
  fi
done
unset _binlite_path

# Completes the options of the programs in this folder, under their plain names and their triples.
# Source it from ~/.zshrc, after compinit.

_binlite_folder=${${(%):-%x}:a:h}

# The program is asked each time, since the options of as depend on its triple.
_binlite_complete() {
  eval "$("$_binlite_folder/$service" --help=zsh)"
}

compdef _binlite_complete $_binlite_folder/*(-*:t)

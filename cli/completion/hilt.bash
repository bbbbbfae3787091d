# Completes hilt's commands, options and parameters in bash.
# shellcheck shell=bash

_hilt() {
  local line=${COMP_LINE:0:COMP_POINT} word=$2 candidate kept
  # To bash a new word starts after "=", so what is before that must not be repeated.
  kept=${line##* }
  kept=${kept%"$word"}
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    COMPREPLY+=("${candidate#"$kept"}")
    [[ $candidate != *= ]] || compopt -o nospace
  done < <("${1/#\~/$HOME}" complete -- "$line" 2>/dev/null)
}

complete -o default -F _hilt hilt

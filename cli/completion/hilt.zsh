#compdef hilt
# Completes hilt's commands, options and parameters in zsh.

_hilt() {
  local -a candidates keys
  candidates=(${(f)"$(${~words[1]} complete -- "${words[1,CURRENT]}" 2>/dev/null)"})
  if (( ! $#candidates )); then
    compset -P '*='
    _files
    return
  fi
  candidates=(${candidates/$'\t'/:})
  keys=(${(M)candidates:#[^:]#=:*})
  candidates=(${candidates:|keys})
  _describe hilt candidates -- keys -S ''
}

# zsh either loads this file as the function itself, or sources it.
if [[ $funcstack[1] == _hilt ]]; then
  _hilt "$@"
else
  compdef _hilt hilt
fi

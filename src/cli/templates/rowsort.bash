# Completion for rowsort in bash 4.2 or later. Column names are other people's text, and the words
# on the line are not yet meant to run, so nothing here passes through eval or compgen -W.

# Splits $1 into `words`, without their quotes; the last is the one at the end of $1, even if empty.
# Sets `quote` to the quote that is still open there, and `escaped` if a backslash is.
_rowsort_split() {
  local text=$1 word='' begun='' c i
  words=() quote='' escaped=''
  for ((i = 0; i < ${#text}; i++)); do
    c=${text:i:1}
    if [[ $escaped ]]; then
      [[ $quote && $c != [\"\\\$\`] ]] && word+=\\
      word+=$c escaped=''
    elif [[ $c == \\ && $quote != \' ]]; then
      escaped=1 begun=1
    elif [[ $c == "$quote" ]]; then
      quote=''
    elif [[ ! $quote && $c == [\"\'] ]]; then
      quote=$c begun=1
    elif [[ ! $quote && $c == [[:space:]] ]]; then
      [[ $begun ]] && words+=("$word")
      word='' begun=''
    else
      word+=$c begun=1
    fi
  done
  words+=("$word")
}

# Offers the value $1, if it goes on from `typed`: `shown`, which is the text that readline will
# replace, and then the rest, quoted to suit `quote`.
_rowsort_offer() {
  [[ $1 == "$typed"* ]] || return 0
  local rest=${1:${#typed}} reply=$shown c i
  for ((i = 0; i < ${#rest}; i++)); do
    c=${rest:i:1}
    case $quote$c in
      \'\' | \"!) reply+=$quote\\$c$quote ;;
      \"[\"\\\$\`]) reply+=\\$c ;;
      [\"\']?) reply+=$c ;;
      [][\ \"\'\\\$\`\!\#\&\(\)\*\;\<\>\?^\{\|\}\~]) reply+=\\$c ;;
      *) reply+=$c ;;
    esac
  done
  # Readline takes a quote at the start of a reply for the one that is open.
  [[ $quote && $reply == "$quote"* ]] && reply=$quote$reply
  COMPREPLY+=("$reply")
}

# Sets `option` if $1 is one that takes a value, alone or last in a cluster, and `typed` to the part
# of that value which $1 holds.
_rowsort_find_option() {
  local i
  if [[ $1 == --* ]]; then
    [[ $1 == *=* ]] && option=${1%%=*} typed=${1#*=}
    case ${follows[$1]-} in value* | columns* | file | directory) option=$1 typed='' ;; esac
  elif [[ $1 == -* ]]; then
    for ((i = 1; i < ${#1}; i++)); do
      [[ ${follows[-${1:i:1}]-} == nothing ]] && continue
      option=-${1:i:1} typed=${1:i+1}
      return
    done
  fi
}

_rowsort() {
  local -A follows=(
@BASH_OPTIONS@
  )
  local words line quote escaped option='' typed='' shown=$2 kind choices choice
  _rowsort_split "$COMP_LINE"
  line=("${words[@]:1}")
  _rowsort_split "${COMP_LINE:0:COMP_POINT}"
  if ((${#words[@]} > 2)); then
    unset 'follows[--gnu]' # it works only as the first word
    [[ ${words[1]} == --gnu ]] && follows=(
@BASH_GNU_OPTIONS@
    )
  fi
  [[ $escaped ]] && shown=${shown%\\}
  local current=${words[${#words[@]} - 1]} previous=${words[${#words[@]} - 2]}

  [[ $previous == --*=* ]] || _rowsort_find_option "$previous"
  if [[ $option && ! $typed ]]; then
    typed=$current
  elif [[ $current == - || ($current == --* && $current != *=*) ]]; then
    typed=$current
    for choice in "${!follows[@]}"; do _rowsort_offer "$choice"; done
    return
  else
    option=''
    _rowsort_find_option "$current"
  fi

  read -r kind choices <<<"${follows[${option:--}]-file}"
  case $kind in
    file) compopt -o default ;;
    directory) compopt -o dirnames ;;
    columns)
      local command=$1
      type -P -- "$command" >/dev/null || command=rowsort
      compopt -o nospace
      while IFS= read -r choice; do
        _rowsort_offer "$choice"
      done < <("$command" --complete "$choices" "$typed" "${line[@]}" 2>/dev/null)
      ;;
    *) for choice in $choices; do _rowsort_offer "$choice"; done ;;
  esac
}

complete -F _rowsort rowsort

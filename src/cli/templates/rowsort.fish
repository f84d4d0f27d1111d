# Completes a value of an option from the file on the command line. Column names are other people's
# text: fish quotes what this prints, and never evaluates it.
function __rowsort_columns --argument-names option
    set -l words (commandline --current-process --tokenize)
    set -l typed (commandline --current-token --tokenize)
    # The value may be joined to its option, as in --key=price or -rkprice.
    set typed (string replace --regex -- '^(--[a-z]+=|-[a-zA-Z]*?k)' '' "$typed")
    set -l program $words[1]
    command --query -- $program; or set program rowsort
    command $program --complete $option "$typed" $words[2..-1] 2>/dev/null
end

function __rowsort_at_first_word
    test (count (commandline --current-process --cut-at-cursor --tokenize)) -eq 1
end

function __rowsort_is_gnu
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    test "$words[2]" = --gnu
end

@FISH_OPTIONS@
@FISH_GNU_OPTIONS@

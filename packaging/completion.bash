# shellcheck shell=bash
# Completion for cezve, from the command's own help. What is no command or option is a file, or a running JVM.

_cezve() {
    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')"
    else
        choices=$("$1" "$command" --help 2>/dev/null | sed -n 's/^  \(-*[a-z][a-z-]*\) .*/\1/p')
        [[ $word == -* || $command == cache ]] || choices=
        [[ $word != [0-9]* || ! $command =~ ^(heap|watch)$ ]] || choices=$(pgrep -x -u "$EUID" java)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _cezve cezve

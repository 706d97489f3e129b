# bash completion for mirpass. Flags and passes come from the program, so they cannot go stale.
_mirpass() {
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##*[[:space:]]} choices
    local flag=${word%%=*} value=${word#*=} before=
    case $word in
    -*=*)
        flag=${flag#-}
        case ${flag#-} in
        run-pass | passes | print-before | print-after)
            choices=$("$1" -list-passes | cut -d' ' -f1)
            [[ $value == *,* ]] && before=${value%,*}, value=${value##*,}
            ;;
        *) choices=$("$1" -help | sed -n "s/^  -${flag#-}\[\?=\([a-z0-9|-]*\).*/\1/p" | tr '|' ' ') ;;
        esac
        mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "$value")
        ;;
    -*)
        choices=$("$1" -help | sed -n 's/^  \(-[A-Za-z-]*=\?\).*/\1/p')
        [[ $word == --* ]] && before=- word=${word#-}
        mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "$word")
        [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
        ;;
    esac
    return 0
}
complete -o default -F _mirpass mirpass

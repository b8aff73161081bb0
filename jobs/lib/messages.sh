# shellcheck shell=bash
# What the launcher prints, on its way to the log. When one rank fails, it and MPI add lines for
# every node.

readonly MOST_OTHER_LINES=100

explain_signal() {
    local cure="VECSCALE_ALL_MESSAGES=1 shows what MPI and the launcher said"
    if [[ $3 =~ Killed|Memory ]]; then
        cure="if nobody killed it, memory ran out: ask for more with --mem, or use a smaller --size"
    fi
    say "error: rank $1 on $2 ended by a signal ($3); $cure"
}

# Passes on vecscale's lines, and others once each until the cause of a failure is known.
# Returns the status of the rank that failed first, or 0 if the launcher did not tell: srun's own
# status may be that of a rank which it has killed since.
relay_messages() {
    local -A seen=()
    local line previous='' status=0 explained=0 cancelled=0 hidden=0 killed=()
    local srun_end='^srun: error: ([^:]+): tasks? ([0-9]+)[-,0-9]*: (.*)'
    local mpirun_end='process rank ([0-9]+) with PID [0-9]+ on node ([^ ]+) exited on signal [0-9]+ \((.*)\)'
    while IFS= read -r line || [[ -n $line ]]; do
        if [[ $line == *"vecscale: error: "* ]]; then
            explained=1
        elif [[ $line == *"*** STEP "*" CANCELLED AT "* || $line =~ ^srun:\ (forcing\ job|Job\ step\ aborted) ]]; then
            if ((status == 0)); then cancelled=1; fi # by SLURM or the user, so no rank is to blame
        elif ((status == 0)) && [[ $line =~ $srun_end ]]; then
            case ${BASH_REMATCH[3]} in
            "Exited with exit code "*) status=${BASH_REMATCH[3]##* } ;;
            *) killed=("${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}") status=1 ;;
            esac
        elif ((status == 0)) && [[ "$previous $line" =~ $mpirun_end ]]; then # version 5 wraps it
            killed=("${BASH_REMATCH[@]:1}") status=1
        fi
        previous=$line
        if [[ $line == *"vecscale: "* || ${VECSCALE_ALL_MESSAGES:-0} == 1 ]]; then
            printf '%s\n' "$line" >&2
        elif ((explained || ${#killed[@]})); then
            continue
        elif ((${#seen[@]} >= MOST_OTHER_LINES)); then
            hidden=$((hidden + 1))
        elif [[ -z ${seen["-$line"]:-} ]]; then
            seen["-$line"]=1
            printf '%s\n' "$line" >&2
        fi
    done
    if ((hidden)); then say "$hidden more line(s) are left out; VECSCALE_ALL_MESSAGES=1 shows them"; fi
    if ((${#killed[@]} && !cancelled)); then explain_signal "${killed[@]}"; fi
    return "$status"
}

# mpirun does not fail when it cannot write its ranks' output, so the job writes that itself.
print_at_end() {
    local text
    text=$(cat && echo .)
    [[ $text == . ]] || printf '%s' "${text%.}" 2>/dev/null ||
        die "cannot write to standard output; the record has the results"
}

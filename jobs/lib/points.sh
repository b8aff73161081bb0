# shellcheck shell=bash
# A campaign's point is one job with a folder of its own. Its records and the queue tell its state.

# Every planned case is there, and right. No column up to `verified` can hold a comma.
record_is_complete() {
    awk -F, 'NR == 1 {for (i = 1; i <= NF; i++) at[$i] = i; next}
        $at["rank"] == "all" {planned = $at["cases"]; right += $at["verified"] == "true"}
        END {exit !(planned > 0 && right == planned)}' "$1"
}

# The job leaves `finished` when it has succeeded; a thread sweep has a record for each step.
point_is_done() {
    local record
    [[ -e $1/finished ]] || return 1
    for record in "$1"/results/*.csv; do
        if [[ -f $record ]] && record_is_complete "$record"; then return; fi
    done
    return 1
}

# shellcheck shell=bash
# A campaign's sizes: chosen and checked from the profile alone, since nothing may be built yet.
# shellcheck disable=SC2154 # the variables of submit.sh

engine_option() {
    option_value "$1" "${engine_options[@]}"
}

# Of a list of sizes and FROM:TO ranges. Fails on what is not one.
largest_size() {
    LC_ALL=C awk -v list="$1" 'BEGIN {
        for (i = split(list, sizes, /[,:]/); i > 0; i--) {
            if (sizes[i] !~ /^[0-9]+(\^[0-9]+|(\.[0-9]+)?[eE]\+?[0-9]+)?$/) exit 1
            size = split(sizes[i], power, "^") == 2 ? power[1] ^ power[2] : sizes[i] + 0
            if (size > largest) largest = size
        }
        if (largest > 2 ^ 53) exit 1
        printf "%.0f\n", largest
    }'
}

vectors_held() {
    local ops
    ops=$(engine_option op)
    if [[ -z $ops && -n $(engine_option a) && -z $(engine_option b) ]]; then ops=sum; fi
    case ${ops:-add} in
    *add* | *triad*) echo 3 ;;
    *copy* | *duplex* | *d2h*) echo 2 ;;
    *) echo 1 ;;
    esac
}

element_bytes() {
    case $(engine_option type) in
    "" | *f64*) echo 8 ;;
    *) echo 4 ;;
    esac
}

# Sets `rank_bytes`, what a rank can hold (empty if the profile does not say), and `rank_memory`.
find_rank_memory() {
    local modes gigabytes=${site[host_memory_gb]} card=${site[gpu_memory_gb]}
    rank_memory="host memory (VECSCALE_HOST_MEMORY_GB)"
    modes=$(engine_option mode)
    if ((cpu_study)); then
        gigabytes=${gigabytes:+$((gigabytes * site[gpus_per_node]))}
        if [[ -n ${site[cpu_partition]} ]]; then gigabytes=; fi # the profile describes GPU nodes
    elif [[ -n $card && ${modes:-resident} =~ resident|serial && $(engine_option backend) != cpu ]] &&
        ((card <= ${gigabytes:-$card})); then
        gigabytes=$card rank_memory="GPU memory (VECSCALE_GPU_MEMORY_GB)"
    fi
    rank_bytes=${gigabytes:+$((gigabytes * 1000000000))}
}

# check_fit WHAT BYTES RANKS CURE
check_fit() {
    [[ -n $rank_bytes ]] || return 0
    ((($2 + $3 - 1) / $3 > rank_bytes)) || return 0
    die "$1 needs $((($2 / $3 + 999999999) / 1000000000)) GB for each of $3 rank(s), and a rank has" \
        "$((rank_bytes / 1000000000)) GB of $rank_memory; $4"
}

check_size_option() {
    local list size each=$(($(vectors_held) * $(element_bytes)))
    list=$(engine_option "$1")
    [[ -n $list ]] || return 0
    size=$(largest_size "$list") || die "--$1 is '$list'; write sizes like 1000000, 1e9 or 2^30, up to 2^53"
    check_fit "--$1 $list" $((size * each)) "$2" "use at most --$1 $((${rank_bytes:-0} * $2 / each))$3"
}

# Only the profile decides it, so that adding node counts continues the same campaign.
default_exponent() {
    local exponent=30 each=$(($(vectors_held) * $(element_bytes)))
    while (((each << exponent) > ${rank_bytes:-8000000000} * 9 / 10)); do exponent=$((exponent - 1)); done
    echo $exponent
}

add_default_sizes() {
    local kinds=$scaling exponent strong weak
    strong=$(engine_option size)$(engine_option a) weak=$(engine_option size-per-rank)
    if [[ -z $kinds && -z $strong$weak ]]; then kinds=strong,weak; fi
    [[ -z $scaling || -z $strong || $scaling == *strong* ]] ||
        die "--size and --a are for strong scaling; leave them out, or add strong to --scaling"
    [[ -z $scaling || -z $weak || $scaling == *weak* ]] ||
        die "--size-per-rank is for weak scaling; leave it out, or add weak to --scaling"
    [[ -z $(engine_option a) || $kinds != *weak* ]] || die "a file has one size; use --scaling strong with --a"
    exponent=$(default_exponent)
    if [[ $kinds == *strong* && -z $strong ]]; then engine_options+=(--size "2^$exponent"); fi
    if [[ $kinds == *weak* && -z $weak ]]; then engine_options+=(--size-per-rank "2^$((exponent - 2))"); fi
}

# settle_sizes FEWEST-RANKS
settle_sizes() {
    local rank_bytes rank_memory file larger="start at a larger point (--gpus, --nodes)"
    find_rank_memory
    if [[ -z $rank_bytes ]]; then say "warning: the profile gives no memory sizes, so sizes are not checked"; fi
    add_default_sizes
    check_size_option size "$1" ", or $larger"
    check_size_option size-per-rank 1 ""
    file=$(engine_option a)
    [[ -n $file ]] || return 0
    [[ -f $file ]] || die "cannot find $file; check the path"
    check_fit "$file" $(($(stat -Lc %s -- "$file") * $(vectors_held))) "$1" "$larger"
}

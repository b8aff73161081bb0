# Shared by the bats files. Each test runs in an empty folder of its own.
# shellcheck disable=SC2034,SC2154 # variables that the tests use, and that bats sets
bats_require_minimum_version 1.5.0

root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
described=$VECSCALE_BUILD/tests/vecscale-described
emulated=$VECSCALE_BUILD/tests/vecscale-emulated
mpirun=(mpirun --oversubscribe --bind-to none)
PATH=$VECSCALE_BIN:$PATH

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

use_emulator() {
    [[ -x $emulated ]] || skip "the emulator needs CUDA's headers, and there is no nvcc"
    export DESCRIBED_GPUS=ab
}

needs_plain_build() {
    [[ -z ${VECSCALE_TEST_SANITIZED:-} ]] || skip "ASan needs terabytes of address space"
}

contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'expected "%s" in:\n%s\n' "$2" "$1"
        return 1
    }
}

# fails_with STATUS WORDS COMMAND...: the words are on standard error, and nothing on the output.
fails_with() {
    run --separate-stderr "-$1" "${@:3}"
    contains "$stderr" "$2"
    [[ -z $output ]]
}

# succeeds COMMAND...: keeps its output in the file "out" and its messages in "err".
succeeds() {
    "$@" >out 2>err || {
        cat out err
        return 1
    }
}

said() {
    contains "$(<err)" "$1"
}

# json_is FILTER EXPECTED, on the file "out".
json_is() {
    local found
    found=$(jq -c "$1" out)
    [[ $found == "$2" ]] || {
        printf '%s\n  is       %s\n  expected %s\n' "$1" "$found" "$2"
        return 1
    }
}

numpy() {
    "$PYTHON" -c "import numpy as np
$1"
}

# stand_in PROGRAM PATTERN ACTION: the real program, unless its arguments match.
stand_in() {
    mkdir -p bin
    printf '#!/bin/bash\nreal=%q\ncase "$*" in %s) %s ;; esac\nexec %q "$@"\n' \
        "$(command -v "$1")" "$2" "$3" "$(command -v "$1")" >"bin/$1"
    chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

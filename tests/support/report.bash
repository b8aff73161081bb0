# Shared by the tests of vecscale-report.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# record NAME ROW...: each row is backend,mode,scaling,n,nodes,ranks,threads,seconds[,verified,...]
record() {
    local row number=0 defaults=(true Card false)
    echo "format,run,case,cases,rank,op,type,backend,mode,scaling,n,nodes,ranks,threads,seconds,verified,gpu_model,gpu_shared"
    for row in "${@:2}"; do
        IFS=, read -ra cells <<<"$row"
        cells+=("${defaults[@]:${#cells[@]}-8}")
        echo "1,$1,$((++number)),$(($# - 1)),all,add,f64,$(IFS=, && echo "${cells[*]}")"
    done
} >"$1.csv"

report() {
    succeeds vecscale-report --format json "${@:-.}"
}

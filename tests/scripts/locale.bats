#!/usr/bin/env bats
# German writes 1,5. In Turkish the capital of i is not I, and the letters sort differently.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

setup_file() {
    export LOCPATH=$BATS_FILE_TMPDIR
    for name in tr_TR de_DE; do localedef -i $name -f UTF-8 "$LOCPATH/$name.UTF-8" 2>/dev/null || true; done
}

same_in_every_locale() {
    local name
    [[ $(LC_ALL=de_DE.UTF-8 bash -c 'printf %.1f 1' 2>&1) == 1,0 ]] || skip "needs localedef and the locales' sources"
    LC_ALL=C "$@" >expected
    [[ -s expected ]]
    for name in tr_TR de_DE; do LC_ALL=$name.UTF-8 LANGUAGE='' "$@" | diff expected -; done
}

answers() {
    vecscale --backend cpu --size 2.5e3 --type i32,f64 --chunk 1.5MiB --reps 1 --format json |
        jq -c '.results[] | [.type, .n, .sum, .digest, .seconds > 0]'
}

reports() {
    local format
    printf 'NODES,TIME\n1,8.5\n2,4.25\n' >table.csv
    for format in text csv json markdown latex html; do
        vecscale-report "$root/tests/fixtures/format-1" table.csv --format $format
    done
}

requests() {
    local site
    for site in "$root"/env/sites/*.sh; do
        VECSCALE_PARTITION=mini VECSCALE_ACCOUNT=ii_gpu "$root/jobs/submit.sh" --site "$site" --nodes 1 --gpus 1 \
            --time 7 --dry-run -- --size 1.5e6 2>&1
        VECSCALE_MODULES='' VECSCALE_PARTITION=mini bash "$root/env/lib/activation.sh" "$site" 2>&1 | LC_ALL=C sort
    done
}

manuals() {
    make -s -C "$root" help
    (cd "$root" && INSTALL_PREFIX=$BATS_TEST_TMPDIR/installed INSTALL_STAGE='' mk/install.sh "$VECSCALE_BIN" 1)
    cat installed/share/man/man1/vecscale{,-report,-submit,-doctor}.1
}

@test "a run's answers and JSON" {
    same_in_every_locale answers
}

@test "reports in every format" {
    same_in_every_locale reports
}

@test "every site's requests and activation" {
    same_in_every_locale requests
}

@test "make help and the man pages" {
    same_in_every_locale manuals
}

# shellcheck shell=bash
# source env/activate.sh SITE, in bash or zsh: after it, make and sbatch suit that site.
# source env/activate.sh off takes the settings back. See docs/sites.md.

if [ -n "${BASH_VERSION:-}" ] && ! (return 0 2>/dev/null); then
    echo "activate: error: this changes your shell, so type: source $0 $*" >&2
    exit 2
fi

# The work is done in another process, so that a failure leaves this shell as it was.
vecscale_activate() {
    local changes
    changes=$(
        if [ -n "${BASH_VERSION:-}" ]; then export -f module 2>/dev/null || true; fi
        bash "$(dirname "$1")/lib/activation.sh" "${@:2}"
    ) || return
    eval "$changes"
}
vecscale_activate "${BASH_SOURCE[0]:-$0}" "$@"

# Real module systems, with stand-ins for the sites' modules.
# shellcheck disable=SC2154 # variables of helpers.bash

forget_modules() {
    unset -f module ml
    unset BASH_ENV LOADEDMODULES _LMFILES_ "${!_ModuleTable@}" "${!__LMOD@}"
    mkdir -p modules
    export MODULEPATH=$PWD/modules HOME=$PWD LMOD_IGNORE_CACHE=1
}

# Each leaves `module` undefined, as in a batch job, and MODULESHOME set.
use_lmod() {
    local home=${LMOD_PKG:-/usr/share/lmod/lmod}
    [[ -e $home/init/bash ]] || skip "Lmod is not installed"
    forget_modules
    export MODULESHOME=$home
}

use_environment_modules() {
    local program
    program=$(find "$root/build/environment-modules" /usr/lib/*/modulecmd.tcl /usr/share/Modules \
        -name modulecmd.tcl 2>/dev/null | head -n 1)
    [[ -n $program ]] || skip "Environment Modules is not there; env/setup.sh test fetches it"
    forget_modules
    unset "${!LMOD_@}"
    mkdir -p tcl/init
    # shellcheck disable=SC2016 # for the function's shell
    printf 'module() { eval "$(tclsh %q bash "$@")"; }\n' "$program" >tcl/init/bash
    export MODULESHOME=$PWD/tcl
}

# add_module NAME [TCL]
add_module() {
    mkdir -p "modules/${1%/*}"
    printf '#%%Module1.0\nappend-path STAND_INS %s\n%s\n' "$1" "${2:-}" >"modules/$1"
}

add_modules_of() {
    local name names
    read -ra names < <(sed -n 's/^modules="\(.*\)"/\1/p' "$root/env/sites/$1.sh" && echo)
    for name in "${names[@]}"; do
        if [[ $name != */* ]]; then name+=/1.0; fi
        add_module "$name"
    done
}

# shellcheck shell=bash

# make_paths_absolute ARRAY: keeps the meaning of vecscale's options in a job that runs elsewhere.
make_paths_absolute() {
    local -n words=$1
    local index takes_path='--(a|b|output|results|baseline)' previous=
    for index in "${!words[@]}"; do
        if [[ $previous =~ ^$takes_path$ && ${words[index]} == [^/]* ]]; then
            words[index]=$PWD/${words[index]}
        elif [[ ${words[index]} =~ ^$takes_path=[^/] ]]; then
            words[index]=${words[index]%%=*}=$PWD/${words[index]#*=}
        fi
        previous=${words[index]}
    done
}

# Installing what a script needs. Sourced by ./dev and the scripts that it calls.

install_debian() {
    command -v apt-get >/dev/null || return 0
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing" >&2
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq >&2
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends \
        $missing >/dev/null
}

# conda_environment NAME PACKAGE...: prints the folder of an environment, made on first use.
conda_environment() {
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/charade/$1
    shift
    if [ ! -d "$prefix/bin" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "This needs micromamba, to install $* from conda-forge." >&2
            return 1
        fi
        micromamba create -qy -p "$prefix" -c conda-forge "$@" >&2
    fi
    echo "$prefix"
}

# Installing what a script needs. Sourced by ./dev and the scripts that it calls.

library_packages="libxml2-dev libcsv-dev libjansson-dev libutf8proc-dev zlib1g-dev"
chip_packages="gcc-avr avr-libc libsimavr-dev libelf-dev gcc-arm-none-eabi qemu-system-arm"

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

# What builds, tests and measures the Python package.
python_environment() {
    conda_environment python python pip scikit-build-core scikit-learn pandas lightgbm
}

# debian_root ARCHITECTURE PACKAGE...: prints a folder where these and all that they need are
# unpacked. apt keeps its lists there too, so the machine's own packages know nothing of them.
debian_root() {
    root=${XDG_CACHE_HOME:-$HOME/.cache}/charade/$1
    if [ "$(cat "$root/packages" 2>/dev/null)" != "$*" ]; then
        wanted=$*
        rm -rf "$root"
        mkdir -p "$root/apt/lists/partial" "$root/apt/archives/partial"
        : >"$root/apt/status"
        cat >"$root/apt/settings" <<END
#clear APT::Architectures;
APT::Architecture "$1";
Dir::State "$root/apt";
Dir::State::status "$root/apt/status";
Dir::Cache "$root/apt";
APT::Sandbox::User "$(id -un)";
END
        shift
        apt-get -c "$root/apt/settings" update -qq >&2 || return
        apt-get -c "$root/apt/settings" install -qqy --download-only --no-install-recommends "$@" >&2 ||
            return
        find "$root/apt/archives" -name '*.deb' -print0 | xargs -0 -I{} dpkg-deb -x {} "$root" || return
        find "$root" -type l -lname '/*' | while read -r link; do
            ln -sfn "$root$(readlink "$link")" "$link"
        done
        rm -r "$root/apt"
        echo "$wanted" >"$root/packages"
    fi
    echo "$root"
}

# shellcheck shell=bash
# Installs what a command needs on first use. Sourced by ./dev and the scripts in .ci/.

readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/krene

say() { echo "dev: $*" >&2; }

fail() {
    say "$@"
    exit 1
}

# Usage: require_packages DEBIAN_PACKAGE...
require_packages() {
    # On other systems the packages have other names, and CMake reports what it misses.
    command -v apt-get >/dev/null || return 0

    local package missing=()
    for package; do
        # shellcheck disable=SC2016 # dpkg expands this field itself.
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "installing missing packages: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -oDPkg::Lock::Timeout=300 -oDpkg::Use-Pty=0)
    if ((EUID != 0)); then
        sudo true 2>/dev/null || fail "that needs root, and sudo is not available." \
            "Ask for 'apt-get install ${missing[*]}', or build with plain CMake (docs/building.md)."
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update, though the packages may well come from another.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" >/dev/null ||
        fail "could not install ${missing[*]}"
}

# Usage: require_venv REQUIREMENTS_FILE
# Sets `venv` to a cached Python environment that holds those requirements.
require_venv() {
    venv=$cache/venv-$(sha256sum <"$1" | cut -c1-8)
    [[ ! -e $venv/complete ]] || return 0

    require_packages python3-venv
    say "installing $1 into $venv"
    /usr/bin/python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$1" >&2
    touch "$venv/complete"
}

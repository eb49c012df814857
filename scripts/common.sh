# shellcheck shell=bash
# Shared by the scripts here and in .ci: finds the checkout, installs packages and builds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs whichever of the named Debian packages are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. Assuming that the equivalents of these are installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    if ! { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}"; } >&2; then
        echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
        exit 2
    fi
}

# GCC 16 and CMake 4.4 are newer than Debian 12's, so they must be there already.
# shellcheck disable=SC2120 # Most callers need no further packages.
install_build_packages() {
    install_packages libc6-dev make pkg-config libmpfr-dev libmpfi-dev libjansson-dev libcsv-dev nettle-dev libpng-dev \
        libelf-dev librandom123-dev libbenchmark-dev libgsl-dev gnuplot-nox opencl-c-headers \
        libembree-dev libglm-dev libgraphene-1.0-dev libode-dev "$@"
}

# build FOLDER [CMAKE OPTION...]
build() {
    cmake -B "$1" --log-level=WARNING "${@:2}" >&2
    cmake --build "$1" --parallel "$(nproc)" | { grep -v -e 'Building C' -e 'Linking C' || true; } >&2
}

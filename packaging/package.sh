#!/usr/bin/env bash
# Builds packages in dist/, and checks each way of installing. Run it through ./task package.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/environment.sh
source "$root/scripts/environment.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pinned() { sed -n "s/^  - $1=//p" "$root/environment.yml"; }

build_wheel() {
    rm -f "$root"/dist/welter-*.whl
    python -m pip wheel --no-build-isolation --no-deps --no-index --wheel-dir "$root/dist" "$root" >&2
    echo "$root"/dist/welter-*.whl
}

build_conda() {
    "$root/scripts/viewer_packages.sh" --prefer-offline || mkdir -p "$root/viewer/node_modules"
    {
        sed -n 's/^  - \(.*\)=\(.*\)/\1: ["\2"]/p' "$root/environment.yml" | grep -v '^python:'
        echo "python: ['$(pinned python | cut -d. -f1,2).*']"
        echo "c_compiler_version: ['$(pinned gxx)']"
        echo "cxx_compiler_version: ['$(pinned gxx)']"
        echo "c_stdlib: [sysroot]"
        echo "c_stdlib_version: ['2.34']"
    } >"$scratch/pins.yaml"
    # Outside the checkout, which it copies.
    WELTER_VERSION=$(sed -n 's/^project(welter VERSION \([^ ]*\).*/\1/p' "$root/CMakeLists.txt") \
        rattler-build build --recipe "$root/packaging/recipe.yaml" --variant-config "$scratch/pins.yaml" \
        --channel conda-forge --output-dir "$scratch/channel" --test skip >&2
    rm -rf "$root/dist/conda" "$scratch/channel"/{bld,src_cache}
    mkdir -p "$root/dist"
    cp -r "$scratch/channel" "$root/dist/conda"
    echo "$root"/dist/conda/*/welter-*.conda
}

# make_environment PREFIX SPECIFICATION...
make_environment() {
    "$(find_package_manager "$root")" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
}

# run_main_job PREFIX: with nothing activated, and an empty folder in place of the checkout where the system allows that.
run_main_job() {
    local hide=(unshare --map-root-user --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$root")
    if grep -rlF --exclude-dir=__pycache__ "$root/" "$1"/bin/welter* "$1"/lib/python3*/site-packages/welter{,_usd}; then
        echo "package: those files hold the checkout's path" >&2
        return 1
    fi
    mkdir "$1.job"
    cp "$root/packaging/main_job.py" "$1.job"
    cd "$1.job"
    if ! "${hide[@]}" true 2>/dev/null; then
        echo "package: this system lets no mount hide the checkout, so it stays in sight" >&2
        hide=()
    fi
    "${hide[@]}" env -i "$1/bin/python" main_job.py "$1/bin/welter"
}

# check WAY: installs outside the checkout, and runs the main job there.
check() {
    local prefix=$scratch/$1 python=("python=$(pinned python)" "numpy=$(pinned numpy)")
    case $1 in
        wheel)
            build_wheel
            make_environment "$prefix" "${python[@]}" pip
            env -i "$prefix/bin/python" -m pip install --quiet --root-user-action=ignore --no-index "$root"/dist/welter-*.whl
            ;;
        cmake)
            make_environment "$prefix" "${python[@]}"
            cmake --install "$root/build" --prefix "$prefix" >/dev/null
            ;;
        git)
            "$(find_package_manager "$root")" env create --yes --quiet --prefix "$prefix" --file "$root/environment.yml" >&2
            env -u PYTHONPATH -u CCACHE_BASEDIR PATH=/usr/bin:/bin \
                "$prefix/bin/python" -m pip install --no-build-isolation --no-index "git+file://$root"
            ;;
        conda)
            build_conda
            make_environment "$prefix" --channel "file://$root/dist/conda" welter
            ;;
    esac
    (run_main_job "$prefix")
}

case ${1:-wheel}:${2:-} in
    wheel:) build_wheel ;;
    conda:) build_conda ;;
    check:wheel | check:cmake | check:git | check:conda) check "$2" ;;
    *) echo "package: give wheel or conda, or check and one of wheel, cmake, git and conda" >&2; exit 2 ;;
esac

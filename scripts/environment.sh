# shellcheck shell=bash
# Makes and enters the pinned environment of environment.yml. Sourced by ./task.

micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64
micromamba_sha256=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b

# fetch_program URL SHA256 DESTINATION: nothing appears at DESTINATION unless the checksum matches.
fetch_program() {
    local url=$1 expected=$2 destination=$3 found
    local partial=$destination.partial
    mkdir -p "$(dirname "$destination")"
    if command -v curl >/dev/null; then
        curl --fail --location --silent --show-error --output "$partial" "$url"
    else
        wget --quiet --output-document "$partial" "$url"
    fi || {
        rm -f "$partial"
        echo "task: could not download $url; install micromamba, mamba or conda and run again" >&2
        return 1
    }
    found=$(sha256sum <"$partial")
    if [[ ${found%% *} != "$expected" ]]; then
        rm -f "$partial"
        echo "task: $url has the SHA-256 ${found%% *}, not $expected, so it was discarded;" \
            "install micromamba, mamba or conda and run again" >&2
        return 1
    fi
    chmod +x "$partial"
    mv "$partial" "$destination"
}

# find_package_manager ROOT: prints the program that makes environments, offering to fetch one if there is none.
find_package_manager() {
    local own=$1/.tools/micromamba name answer=${WELTER_FETCH_MICROMAMBA:-}
    for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" "$own"; do
        command -v "$name" && return
    done
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        echo "task: install micromamba, mamba or conda and run again" >&2
        return 1
    fi
    echo "task: found no micromamba, mamba or conda. micromamba can be fetched into .tools/ from" >&2
    echo "      $micromamba_url" >&2
    [[ -n $answer || ! -t 0 ]] || read -r -p "Fetch it? [y/N] " answer
    if [[ $answer != [yY1]* ]]; then
        echo "task: nothing was fetched; install one of them, or agree with WELTER_FETCH_MICROMAMBA=yes" >&2
        return 1
    fi
    fetch_program "$micromamba_url" "$micromamba_sha256" "$own" && echo "$own"
}

# enter_environment ROOT: makes the environment if it is missing or out of date, and puts it first on PATH.
enter_environment() {
    local root=$1 manager
    export WELTER_ENV=${WELTER_ENV:-$root/.env}
    local stamp=$WELTER_ENV/welter-environment.yml
    if ! cmp -s "$root/environment.yml" "$stamp"; then
        if [[ -n $(ls -A "$WELTER_ENV" 2>/dev/null) && ! -d $WELTER_ENV/conda-meta ]]; then
            echo "task: $WELTER_ENV holds something other than an environment; move it, or set WELTER_ENV" >&2
            return 1
        fi
        manager=$(find_package_manager "$root") || return 1
        echo "task: making the environment in $WELTER_ENV; this takes a few minutes, once" >&2
        "$manager" env create --yes --quiet --prefix "$WELTER_ENV" --file "$root/environment.yml" >&2 || return 1
        cp "$root/environment.yml" "$stamp"
    fi
    export PATH=$WELTER_ENV/bin:$PATH
    export CCACHE_BASEDIR=$root
    # Without these ccache passes over whatever uses a precompiled header.
    export CCACHE_SLOPPINESS=pch_defines,time_macros
}

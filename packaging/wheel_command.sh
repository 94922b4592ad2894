#!/bin/sh
# The `welter` command of a wheel. The program lies in the Python package, beside its libraries, and needs no Python.
here=$(command -p readlink -f "$0")
here=${here%/*}
for package in "$here"/../lib*/python3*/*-packages/welter "$here/../welter"; do
    [ -x "$package/bin/welter" ] && exec "$package/bin/welter" "$@"
done
package=$(python3 -Pc 'import importlib.util as u; print(*u.find_spec("welter").submodule_search_locations)' 2>/dev/null)
[ -n "$package" ] && exec "$package/bin/welter" "$@"
echo "error: the package welter is neither beside $here nor known to python3; install it again" >&2
exit 1

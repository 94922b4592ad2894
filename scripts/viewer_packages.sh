#!/usr/bin/env bash
# Installs the packages of viewer/package.json, unless that very list is installed. Arguments go to npm.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../viewer"
stamp=node_modules/installed.json

cmp -s package.json "$stamp" && exit
npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error "$@" >&2
cp package.json "$stamp"

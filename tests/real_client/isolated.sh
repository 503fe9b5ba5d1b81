#!/bin/sh
# Usage: isolated.sh CLIENT COMMAND...
# Runs COMMAND with no network but loopback, and with none of the caller's keys or logins.
set -eu
client=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH="$PATH:/usr/sbin:/sbin" unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
  env -i PATH=/usr/local/bin:/usr/bin:/bin HOME="$scratch" LANG=C.UTF-8 \
  PYTHONPATH="${PYTHONPATH-}" REAL_CLIENT="$client" "$@"

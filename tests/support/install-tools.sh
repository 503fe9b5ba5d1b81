#!/bin/sh
# Puts actionlint and nginx into FOLDER/bin, unless they are on PATH. It needs no root and starts no
# service. The test of a tool that cannot be had is skipped.
folder=$1
PATH="$PATH:$folder/bin"
mkdir -p "$folder/bin"

from_conda_forge() {
  command -v micromamba >/dev/null &&
    micromamba create --quiet --yes --prefix "$folder/$1" --override-channels -c conda-forge "$1" &&
    ln -sf "$folder/$1/bin/$1" "$folder/bin/$1"
}

# Unpacked and not installed, which would start a server on port 80.
from_debian() (
  command -v apt-get >/dev/null && mkdir -p "$folder/debian" && cd "$folder/debian" || exit
  apt-get download -qq "$1" 2>/dev/null || { apt-get update -qq && apt-get download -qq "$1"; } || exit
  dpkg-deb --extract "$1"_*.deb . && rm "$1"_*.deb &&
    "usr/sbin/$1" -v && ln -sf "$folder/debian/usr/sbin/$1" "$folder/bin/$1"
)

command -v actionlint >/dev/null || from_conda_forge actionlint ||
  echo "actionlint could not be installed. Put it or micromamba on PATH." >&2
command -v nginx >/dev/null || from_debian nginx || from_conda_forge nginx ||
  echo "nginx could not be installed. Put it or micromamba on PATH." >&2

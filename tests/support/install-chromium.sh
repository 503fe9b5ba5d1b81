#!/bin/sh
# Installs Chromium unless there is one. Without it, browser tests are skipped, and fail in CI.
python=$1
if PYTHONPATH=tests "$python" -c \
  'import sys, support.browser as b; sys.exit(not b.find_chromium())'; then
  exit 0
fi
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  # The headless shell runs the tests in two thirds of the time.
  export DEBIAN_FRONTEND=noninteractive
  apt-get update -qq && { apt-get install -y -qq chromium-headless-shell || apt-get install -y -qq chromium; } &&
    exit 0
fi
"$python" -m playwright install chromium || echo "Chromium could not be installed." >&2

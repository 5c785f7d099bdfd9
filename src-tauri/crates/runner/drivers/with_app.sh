#!/bin/sh
# Usage: with_app.sh ROOT START URL SECONDS COMMAND...
# Starts the app, waits until URL answers, then runs COMMAND. The sandbox ends the app.
root=$1 start=$2 url=$3 deadline=$(($(date +%s) + $4))
shift 4

answers() {
  if command -v curl >/dev/null; then
    curl --fail --silent --insecure --max-time 5 --output /dev/null --url "$url"
  elif command -v node >/dev/null; then
    node -e 'fetch(process.argv[1]).then((it) => process.exit(it.ok ? 0 : 1))' "$url"
  else
    python3 -c 'import sys, urllib.request as web; web.urlopen(sys.argv[1], timeout=5)' "$url"
  fi 2>/dev/null
}

# Where the network is shared, the tests would visit that server, and not this checkout's app.
if answers; then
  echo "Error: another server answers at $url already. Stop it, or name it as the running app (--app-url)."
  echo "localdost: the app is not ready"
  exit 97
fi

# A start command may leave its server in the background, so only a failure ends the wait.
failed=$TMPDIR/app-failed-$$
rm -f "$failed"
if ! (cd "$root" && /bin/sh -c "$start"); then : >"$failed"; fi &
until answers; do
  if [ -e "$failed" ] || [ "$(date +%s)" -ge "$deadline" ]; then
    echo "localdost: the app is not ready"
    exit 97
  fi
  sleep 0.2
done
"$@"

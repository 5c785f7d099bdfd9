#!/bin/sh
# Outlives localdost. Its input names the running process group, or 0, and ends when localdost
# does, however that happens.
trap '' HUP INT TERM
running=0
while read -r group; do running=$group; done
if [ "$running" -gt 1 ]; then
  kill -s KILL -- "-$running"
  sleep 1
fi
# A sandbox that was still starting has left the group, and has not yet tied itself to our life.
grep -slF -- "$1/" /proc/[0-9]*/cmdline | while IFS=/ read -r _ _ id _; do
  [ "$(cat "/proc/$id/comm")" != bwrap ] || kill -s KILL "$id"
done
# Go, for one, leaves folders that cannot be written to.
rm -rf -- "$1" || { chmod -R u+rwX "$1"; rm -rf -- "$1"; }

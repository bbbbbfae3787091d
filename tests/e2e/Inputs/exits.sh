#!/bin/sh
# exits.sh STATUS COMMAND...: runs the command, and succeeds if it exits with that very status.
wanted=$1
shift
"$@"
status=$?
[ "$status" -eq "$wanted" ] && exit 0
echo "expected exit status $wanted, got $status" >&2
exit 1

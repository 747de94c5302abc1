#!/usr/bin/env bash
# Runs the sanitized engine tests in the folder $1 and, if the programs are there too, the system tests
# that work the server hardest. Fails on any report, a background server's too.
set -uo pipefail
folder=$(realpath "$1")
rm -f "$folder"/report.*
export ASAN_OPTIONS="log_path=$folder/report" UBSAN_OPTIONS="log_path=$folder/report:print_stacktrace=1"
export TSAN_OPTIONS="log_path=$folder/report:suppressions=$PWD/tests/support/thread_suppressions.txt"
export DIBS=$folder/dibs DIBS_TEST_SECONDS=15 DIBS_TEST_SEEDS=2

chosen='~[power]~[crashes]'
# The thread sanitizer cannot see into CAF's own scheduler, and a simulation has only one thread.
[[ $folder == */thread ]] && chosen+='~[simulation]~"*replays*"~"*host*"'
"$folder/dibs-tests" "$chosen" &
engine_tests=$!
[[ ! -x $DIBS ]] || (cd tests/system && python3 -m unittest test_http test_edit_guard test_handover test_log test_backup test_remote)
failed=$?
wait "$engine_tests" || failed=1
cat "$folder"/report.* 2>/dev/null && failed=1
exit "$failed"

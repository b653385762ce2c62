#!/bin/sh
# The first and only program of the Arm machine that scripts/test-arm boots. Its end stops the machine.
set -eu
export PATH=/work:/bin:/usr/bin:/sbin
mount -t devtmpfs devtmpfs /dev
exec </dev/null >/dev/console 2>/work/errors
trap '[ $? = 0 ] || cat /work/errors; poweroff -f' EXIT
mount -t proc proc /proc
mount -t sysfs sysfs /sys
cd /work

# Fails unless the last command's output has each of these texts.
expect() {
    for text; do
        grep -qF -- "$text" out || { echo "FAILED: no '$text' in:" && cat out && exit 1; }
    done
}

echo "The hunters make the same moves as on the machine that built them."
ringside run hunters.toml --out hunters.db --format json >out
expect '"missing_protections": []'
ringside games hunters.db | sed 's/.*"moves"//; s/].*//' | cmp - hunters.moves

echo "A library plays Dots."
ringside compare ./libringside_dots.so:chains greedy --sizes 4 --games 8 >out
expect chains greedy

echo "The sandbox closes every route."
ringside boards generate --count 1 --out boards.txt
printf /work/boards.txt >path.txt
echo "game = 'battleship'
battleship.boards = 'boards.txt'
player = [{ plugin = 'libspy.so', data = 'path.txt' }]" >spy.toml
ringside run spy.toml --out spy.db >/dev/null
ringside games spy.db >out
expect 'worked: end'

# The numbers are those of a segfault, a stack overflow, a spin and a hoard in tests/fixtures/unruly.c.
printf "game = 'battleship'\nbattleship.boards = 1\nclock.limit_ms = 5000\nlimits.memory_mb = 64\n" >faults.toml
for vice in 2 3 5 11; do
    printf "[[player]]\nname = 'v%s'\nplugin = 'libunruly.so'\nparams.vice = %s\n" $vice $vice >>faults.toml
done
for system in linux portable; do
    echo "The $system back end tells each fault."
    RINGSIDE_SYSTEM=$system ringside run faults.toml --out $system.db >/dev/null
    ringside games $system.db >out
    expect 'a bad memory access' 'a stack overflow' '"timeout"' '"memory"'
done
echo "All checks passed on $(uname -m), Linux $(uname -r)."

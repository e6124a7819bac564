#!/bin/sh
# Learns the weights of the bundled games afresh. Run it after a change to a game's bot/ or cards,
# and check the result with scripts/measure_bots.py.
#
# They read only the terms of each evaluation. So they serve any player count and any cards, and a
# search does not pay for an observation at each position.
set -e
cd "$(dirname "$0")/../plugins"

train() {
    file=$1
    shift
    rm -f "$file"
    boardcore train "$@" --no-observe --output "$file"
}

train boardcore_isle_of_cats/data/weights_standard.json isle_of_cats -p 2 -p 2 -p 3 -p 4 --games 120
train boardcore_isle_of_cats/data/weights_solo.json isle_of_cats -p 1 -o difficulty=expert --games 400
train boardcore_wild_serengeti/data/weights.json wild_serengeti -p 2 -p 1 -p 2 -p 3 -p 4 --games 300

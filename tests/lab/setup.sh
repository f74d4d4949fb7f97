#!/bin/bash
# `motherlab setup` as a user runs it: restocking a twin, its cubes, and teaching a served arm.
set -euo pipefail
folder=$(mktemp -d)
twin=
trap '[[ -z $twin ]] || kill "$twin"; rm -rf "$folder"' EXIT

expect_status() {
    local wanted=$1 status=0
    shift
    "$@" >"$folder/out" 2>&1 || status=$?
    [[ $status == "$wanted" ]] || { cat "$folder/out" && echo "status $status of: $*" && exit 1; }
}

expect_text() {
    grep -qF -- "$1" "${2:-$folder/out}" || { cat "${2:-$folder/out}" && echo "no '$1'" && exit 1; }
}

# The twin's file works on its own, without the calibration that it names.
cp config/lab.twin.yaml "$folder"
cat >"$folder/paper.yaml" <<END
rig: {kind: lab, file: lab.twin.yaml, set: {cubes.count: 2}}
budget: 32min
search: {strategy: paper, trials: 1}
END
run=("$MOTHERLAB" run "$folder/paper.yaml" --out "$folder/night" --no-report)
expect_status 3 "${run[@]}"
expect_text "exactly calibrated"
expect_text "setup stock $folder/lab.twin.yaml --out $folder/night"
expect_status 2 "$MOTHERLAB" setup stock config/lab.twin.yaml
expect_text "--out DIR"
expect_status 0 "$MOTHERLAB" setup stock config/lab.twin.yaml --out "$folder/night"
expect_text "holds 2 cubes"
expect_status 0 "${run[@]}"
expect_text "builds 2"

expect_status 0 "$MOTHERLAB" setup cubes config/lab.twin.yaml --set cubes.count=2
expect_text "cube 2"
echo no | expect_status 3 "$MOTHERLAB" setup arm config/lab.twin.yaml --part rehearse
expect_text "at your word"

# The served arm stands at its home, pointing down. Only the arena and the park are taught.
address=unix:@motherlab-setup-test-$$
"$MOTHERLAB" twin config/lab.twin.yaml --listen "$address" >"$folder/twin" 2>&1 &
twin=$!
until grep -q Serving "$folder/twin"; do kill -0 "$twin" && sleep 0.1; done
# Cubes come before cameras, so a real lab has no calibration yet.
sed '/^twin:/d' config/lab.twin.yaml >"$folder/real.yaml"
expect_status 0 "$MOTHERLAB" setup cubes "$folder/real.yaml" --set "arm.address=$address" \
    --set "cubes={count: 2, address_prefix: 'unix:@motherlab-twin-$address-cube-'}" </dev/null
expect_text "cube 2"
# A served twin's stock can outlast campaigns, as a real lab's does.
expect_status 0 "$MOTHERLAB" setup stock config/lab.twin.yaml --set "arm.address=$address" \
    --set twin.in_process=false --set "database=$folder/stock.db"
expect_text "holds 12 cubes"
printf '\ns\nS\nskip\ns\ns\n\n' | expect_status 0 "$MOTHERLAB" setup arm config/lab.twin.yaml \
    --part teach --set "arm.address=$address" --set "stations=$folder/stations.yaml"
expect_text 'arena.origin: {"position": ["486.90mm", "109.15mm", "241.86mm"]' "$folder/stations.yaml"
expect_text "park: {position: [486.90mm, 109.15mm, 271.86mm]" "$folder/stations.yaml"

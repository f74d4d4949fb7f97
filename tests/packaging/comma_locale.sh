#!/bin/bash
# Where numbers have a decimal comma, every file is read, and every output written, as anywhere else.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

localedef -i de_DE -f UTF-8 ./de_DE.UTF-8
export LOCPATH=$folder
# With LOCPATH set, glibc leaks its copy of that path.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
[[ $(LC_ALL=de_DE.UTF-8 env printf %.1f 1) == 1,0 ]]

cat >campaign.yaml <<'END'
rig: {kind: physics}
budget: 0.4h
task: {target: [10.5cm, -0.02m]}
space: {control: {frequency: {from: 0.75, to: 1.5, step: 0.25}}}
search: {confirm: 3}
END
for locale in C de_DE.UTF-8; do
    motherlab=(env "LC_ALL=$locale" "$MOTHERLAB")
    "${motherlab[@]}" run campaign.yaml --out "in-$locale" --quiet >"$locale.txt"
    "${motherlab[@]}" export "in-$locale" >>"$locale.txt"
    # A report names its record's time, so both are made of one record.
    "${motherlab[@]}" report in-C --out "report-$locale"
done
grep -q ',0\.75,' C.txt
grep -qE '> *0\.[0-9]+<' report-C/figures/fitness-by-time.svg
diff C.txt de_DE.UTF-8.txt
# A PDF holds the time at which it was made.
diff -r --exclude '*.pdf' --exclude .written.json report-C report-de_DE.UTF-8

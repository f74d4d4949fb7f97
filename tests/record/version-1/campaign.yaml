name: small
rig: {kind: physics}
budget: 5min
costs: {build: 1min, trial: 20s}
space:
  morphology: {orientation: [back, right], offset: {value: 10, unit: mm}}
  control: {amplitude: {choices: [10, 20, 30], unit: deg}, front_origin: {value: 90, unit: deg}, rear_origin: {value: 100, unit: deg}}
search: {strategy: paper, trials: 2}

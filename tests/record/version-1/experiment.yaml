name: small
seed: 5
fitness: [symmetric, asymmetric]
runs: 1
generations: 2
population: 6
steps: 200

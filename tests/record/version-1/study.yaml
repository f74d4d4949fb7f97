campaign: campaign.yaml
seeds: 2
validate: 2
vary: {search.acquisition: [ei, pi]}

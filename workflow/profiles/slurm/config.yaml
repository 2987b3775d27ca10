# signmine run BROADCASTS --profile slurm. docs/cluster.md says how to name a partition or an account.
executor: slurm
jobs: 100  # in the queue at a time
cores: 4  # the most that one cluster job asks for
retries: 2  # each with twice the memory and time
keep-going: true
latency-wait: 60  # seconds for a file to show on another node
slurm-pass-command-as-script: true  # a group's command is too long to be an argument

# How many jobs of each group go into one cluster job. workflow/rules/cluster.smk puts them into groups.
group-components:
  - pieces=4  # one for each core, so that a killed job loses minutes
  - brief=250
  - pair-pieces=4
  - pair-brief=250
  - cues=40
  - extract=20
  - embed=40
  - spot=40
  - cues-short=350
  - extract-short=350
  - embed-short=350
  - spot-short=350
  - words=50

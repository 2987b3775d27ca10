# signmine run BROADCASTS --profile slurm. docs/cluster.md says how to name a partition or an account.
executor: slurm
jobs: 400  # in the queue at a time, each for one core
retries: 2  # each with twice the memory and time
keep-going: true
latency-wait: 60  # seconds for a file to show on another node

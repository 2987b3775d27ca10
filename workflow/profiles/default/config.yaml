# What `signmine run` passes to Snakemake. For plain Snakemake: --workflow-profile workflow/profiles/default
rerun-incomplete: true
scheduler: greedy  # the default one solves an integer program for every job that it starts

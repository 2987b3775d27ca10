# What `signmine run` passes to Snakemake. Plain Snakemake finds it through the link `profiles` beside the Snakefile.
rerun-incomplete: true
scheduler: greedy  # the default one solves an integer program for every job that it starts
# Not `code` or `software-env`: a reworded rule or a new environment would have every video tracked again.
rerun-triggers: [mtime, params, input]

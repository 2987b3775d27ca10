# What `signmine run` passes to Snakemake. Plain Snakemake finds it through the link `profiles` beside the Snakefile.
scheduler: greedy  # the default one solves an integer program for every job that it starts
# signmine knows what is out of date without Snakemake's records, and its own lock doesn't outlast a kill.
rerun-triggers: [mtime]
rerun-incomplete: true
drop-metadata: true
nolock: true

rule instances:
    """Gather the batches into the lexicon."""
    input:
        each_batch(results.matches),
        each_batch(results.batch_classifiers),
        each_broadcast(results.windows),
        results.plan,
        results.verdict,  # for the summary
    output:
        results.instances,
        results.words,
        results.mined,
        results.broadcasts,
        results.classifiers,
        results.instances_csv,
        results.words_csv,
        results.broadcasts_csv,
    log:
        results.log("instances"),
    params:
        job=job("instances", "min_mentions", corpus=corpus),
    shell:
        JOB

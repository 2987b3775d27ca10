rule learn:
    """Learn the corpus model from a bounded sample, whatever words were asked for."""
    input:
        each_broadcast(results.cues),
        each_broadcast(results.joints),
        each_broadcast(results.mouth),
    output:
        results.model,
        results.verdict,
    log:
        results.log("learn"),
    params:
        job=job("learn", "preset", "language", "signer", corpus=corpus),
    shell:
        JOB


rule embed:
    """Turn a broadcast into window vectors, and fit its subtitles to them."""
    input:
        results.model,
        results.cues("{broadcast}"),
        results.joints("{broadcast}"),
        results.mouth("{broadcast}"),
    output:
        results.windows("{broadcast}"),
    log:
        results.log("embed", "{broadcast}"),
    params:
        job=job("embed", "preset", "language"),
    shell:
        JOB


embedded = [results.model, *each_broadcast(results.windows)]


rule bags:
    """Build the positive and negative bags of a batch of words."""
    input:
        embedded,
        ancient(results.mentions("{batch}")),  # each plan writes it afresh, and its digest shows a change
    output:
        results.bags("{batch}"),
    log:
        results.log("bags", "{batch}"),
    params:
        job=job("bags", "preset", corpus=corpus, digest=batch_digest),
    shell:
        JOB


rule search:
    """Find the candidates for each word's sign."""
    input:
        embedded,
        results.bags("{batch}"),
    output:
        results.candidates("{batch}"),
    log:
        results.log("search", "{batch}"),
    params:
        job=job("search", "preset"),
    shell:
        JOB


rule misvm:
    """Choose among the candidates with each word's MI-SVM."""
    input:
        embedded,
        results.bags("{batch}"),
        results.candidates("{batch}"),
    output:
        results.matches("{batch}"),
        results.batch_classifiers("{batch}"),
    log:
        results.log("misvm", "{batch}"),
    params:
        job=job("misvm", "preset"),
    shell:
        JOB

# A report has a bounded number of clips however large the corpus is, so a few jobs share its broadcasts.
clip_shares = min(len(broadcasts), 8)


rule clips:
    """Cut the clips that the report shows and lacks, in one pass through each of some broadcasts."""
    input:
        results.mined,
        results.words,
    output:
        results.clips_note("{share}"),
    log:
        results.log("clips", "{share}"),
    params:
        job=job("clips", "clips_per_word", corpus=corpus, shares=clip_shares),
    shell:
        JOB


rule pages:
    """Write the index, and a page for each word and each broadcast."""
    input:
        results.mined,
        results.words,
        results.broadcasts,
        [results.clips_note(share) for share in range(clip_shares)],
    output:
        results.index,
    log:
        results.log("pages"),
    params:
        job=job("pages", "clips_per_word", corpus=corpus),
    shell:
        JOB

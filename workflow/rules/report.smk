# A report has a bounded number of clips however large the corpus is, so a few jobs share its broadcasts.
clip_shares = min(len(roster.entries), 8)
lexicon = [results.instances, results.mined, results.words, results.broadcasts, results.basis]


rule clips:
    """Cut the clips that the report shows and lacks, in one pass through each of some broadcasts."""
    input:
        lexicon,
    output:
        results.clips_note("{share}"),
    log:
        results.log("clips", "{share}"),
    params:
        job=job("clips", "clips_per_word", shares=clip_shares),
    resources:
        **needs(all_hours, mb=(1000, 2), minutes=(5 + 10 * min(corpus_hours, 10), 0.02)),
    conda:
        ENVIRONMENT
    shell:
        JOB


rule pages:
    """Write the index, and a page for each word and each broadcast."""
    input:
        lexicon,
        [results.clips_note(share) for share in range(clip_shares)],
    output:
        results.index,
    log:
        results.log("pages"),
    params:
        job=job("pages", "clips_per_word"),
    resources:
        **needs(all_hours, mb=(1000, 3), minutes=(5, 0.02)),
    conda:
        ENVIRONMENT
    shell:
        JOB

rule clips:
    """Cut the clips that the report shows from one broadcast."""
    input:
        results.instances,
        results.joints("{broadcast}"),
    output:
        results.clip_list("{broadcast}"),
    log:
        results.log("clips", "{broadcast}"),
    params:
        job=job("clips", "clips_per_word", video=file_of("video")),
    shell:
        JOB


rule pages:
    """Write the index and a page for each word."""
    input:
        results.instances,
        results.words,
        each_broadcast(results.clip_list),
    output:
        results.index,
        directory(results.word_pages),
    log:
        results.log("pages"),
    params:
        job=job("pages", "clips_per_word", corpus=corpus),
    shell:
        JOB

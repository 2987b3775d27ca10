rule cues:
    """Read a broadcast's subtitles."""
    output:
        results.cues("{broadcast}"),
    log:
        results.log("cues", "{broadcast}"),
    params:
        job=job(
            "cues",
            "language",
            subtitles=file_of("subtitles"),
            **{key: extent_of(key) for key in ("seconds", "origin", "timecode")},
        ),
    priority: 1  # bad subtitles should stop a run before hours go into tracking
    shell:
        JOB


checkpoint plan:
    """Choose the words, find their mentions, and share them among batches."""
    input:
        each_broadcast(results.cues),
    output:
        directory(results.plan),
    log:
        results.log("plan"),
    params:
        job=job(
            "plan",
            "language",
            "vocabulary_size",
            "min_mentions",
            "batches",
            stems=config["preset"] != "default",
            corpus=corpus,
            word_list=word_list,
            reviews=reviews,
        ),
    priority: 1
    shell:
        JOB

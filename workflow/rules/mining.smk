rule learn:
    """Learn the corpus model from the basis, in bounded memory, whatever words were asked for."""
    input:
        each_member(results.cues_stamp, results.extract_stamp),
    output:
        results.model,
        results.verdict,
    log:
        results.log("learn"),
    params:
        job=job("learn", "preset", "language", "signer", basis=basis_digest),
    resources:
        **needs(learning_hours, mb=(3000, 20), minutes=(15, 0.5)),
    conda:
        ENVIRONMENT
    shell:
        JOB


rule embed:
    """Turn a broadcast into window vectors, and fit its subtitles to them."""
    input:
        results.model,
        results.cues_stamp(BROADCAST),
        results.extract_stamp(BROADCAST),
    output:
        results.windows(BROADCAST),
    log:
        results.log("embed", BROADCAST),
    params:
        job=job("embed", "preset", "language"),
    group:
        group_of("embed")
    resources:
        **needs(broadcast_hours, mb=(600, 900), minutes=(1, 1)),
    conda:
        ENVIRONMENT
    shell:
        JOB


rule bags:
    """Build the positive and negative bags of a batch of words."""
    input:
        results.model,
        batch_windows,
    output:
        results.bags("{batch}"),
    log:
        results.log("bags", "{batch}"),
    params:
        job=job(
            "bags",
            "preset",
            digest=lambda wildcards: the_plan()["batches"][wildcards.batch]["digest"],
        ),
    group:
        word_group
    resources:
        **word_needs,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule search:
    """Find the candidates for each word's sign."""
    input:
        results.model,
        batch_windows,
        results.bags("{batch}"),
    output:
        results.candidates("{batch}"),
    log:
        results.log("search", "{batch}"),
    params:
        job=job("search", "preset"),
    group:
        word_group
    resources:
        **word_needs,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule misvm:
    """Choose among the candidates with each word's MI-SVM."""
    input:
        results.model,
        batch_windows,
        results.bags("{batch}"),
        results.candidates("{batch}"),
    output:
        results.matches("{batch}"),
        results.batch_classifiers("{batch}"),
    log:
        results.log("misvm", "{batch}"),
    params:
        job=job("misvm", "preset"),
    group:
        word_group
    resources:
        **word_needs,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule spot:
    """Search a newcomer with the saved classifiers."""
    input:
        results.windows(BROADCAST),
        results.cues_stamp(BROADCAST),
        each_batch(results.bags, results.batch_classifiers),  # the bags change with any review
    output:
        [results.spotted(BROADCAST, table) for table in ("vocabulary", "bags", "candidates", "matches")],
    log:
        results.log("spot", BROADCAST),
    params:
        job=job(
            "spot",
            "preset",
            "language",
            words=lambda wildcards: the_plan()["words"],
            word_list=roster.others.get("words"),
        ),
    group:
        group_of("spot")
    resources:
        **needs(broadcast_hours, mb=(800, 200), minutes=(1, 1)),
    conda:
        ENVIRONMENT
    shell:
        JOB

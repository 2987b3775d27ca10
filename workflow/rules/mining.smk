rule learn:
    """Learn the corpus model from the basis, in bounded memory, whatever words were asked for."""
    input:
        **reads("learn", "cues", "tracking"),
    output:
        receipt("learn"),
    log:
        log_of("learn"),
    resources:
        **resources_of("learn"),
    conda:
        ENVIRONMENT
    shell:
        command("learn")


rule embed:
    """Turn broadcasts into window vectors, and fit their subtitles to them."""
    input:
        **reads("embed", "model", "cues", "tracking"),
    output:
        receipt("embed"),
    log:
        log_of("embed"),
    resources:
        **resources_of("embed"),
    conda:
        ENVIRONMENT
    shell:
        command("embed")


rule bags:
    """Build the positive and negative bags of batches of words."""
    input:
        **reads("bags", "model", "windows", "reviewed", "mentions", "lessons", "cues"),
    output:
        receipt("bags"),
    log:
        log_of("bags"),
    resources:
        **resources_of("bags"),
    conda:
        ENVIRONMENT
    shell:
        command("bags")


rule search:
    """Find the candidates for each word's sign."""
    input:
        **reads("search", "model", "windows", "reviewed", "bags", "clips"),
    output:
        receipt("search"),
    log:
        log_of("search"),
    resources:
        **resources_of("search"),
    conda:
        ENVIRONMENT
    shell:
        command("search")


rule misvm:
    """Choose among the candidates with each word's MI-SVM."""
    input:
        **reads("misvm", "model", "windows", "reviewed", "bags", "clips", "candidates"),
    output:
        receipt("misvm"),
    log:
        log_of("misvm"),
    resources:
        **resources_of("misvm"),
    conda:
        ENVIRONMENT
    shell:
        command("misvm")


rule spot:
    """Search newcomers with the saved classifiers."""
    input:
        manifest,
        **reads("spot", "model", "windows", "cues", "vocabulary", "lessons", "classifiers"),
    output:
        receipt("spot"),
    log:
        log_of("spot"),
    resources:
        **resources_of("spot"),
    conda:
        ENVIRONMENT
    shell:
        command("spot")


rule signs:
    """Spot every word's signs in whole broadcasts, with or without subtitles."""
    input:
        **reads("signs", "model", "windows", "classifiers"),
    output:
        receipt("signs"),
    log:
        log_of("signs"),
    resources:
        **resources_of("signs"),
    conda:
        ENVIRONMENT
    shell:
        command("signs")

rule clips:
    """Cut the clips that the report shows and lacks, in one pass through each of some broadcasts."""
    input:
        manifest,
        **reads("clips", "lexicon", "tracking"),
    output:
        receipt("clips"),
    log:
        log_of("clips"),
    resources:
        **resources_of("clips"),
    conda:
        ENVIRONMENT
    shell:
        command("clips")


rule pages:
    """Draft the index, and a page for each word and each broadcast."""
    input:
        manifest,
        **reads("pages", "lexicon", "clips", "cues", "tracking", "windows", "bags", "candidates", "spotted"),
    output:
        receipt("pages"),
    log:
        log_of("pages"),
    resources:
        **resources_of("pages"),
    conda:
        ENVIRONMENT
    shell:
        command("pages")


rule report:
    """Put the new report in the place of the old."""
    input:
        draft_for("report"),
    output:
        results.index,
    log:
        log_of("report", "0"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        command("report", "0")

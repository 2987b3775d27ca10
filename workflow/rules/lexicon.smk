rule gather:
    """Gather the batches and the newcomers into a draft of the lexicon."""
    input:
        manifest,
        **reads(
            "gather", "plan", "model", "cues", "tracking", "tables", "windows", "mentions", "matches", "spotted", "spots"
        ),
    output:
        receipt("gather"),
    log:
        log_of("gather"),
    resources:
        **resources_of("gather"),
    conda:
        ENVIRONMENT
    shell:
        command("gather")


rule instances:
    """Put the new lexicon in the place of the old."""
    input:
        draft_for("instances"),
    output:
        results.lexicon_files(),
    log:
        log_of("instances", "0"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        command("instances", "0")

rule cues:
    """Read broadcasts' subtitles."""
    input:
        manifest,
    output:
        receipt("cues"),
    log:
        log_of("cues"),
    priority: 1  # so that warnings show before hours go into tracking
    resources:
        **resources_of("cues"),
    conda:
        ENVIRONMENT
    shell:
        command("cues")

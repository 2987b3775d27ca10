rule models:
    """Fetch what the tracker needs."""
    input:
        manifest,
    output:
        receipt("models"),
    log:
        log_of("models"),
    localrule: True  # compute nodes may have no network
    conda:
        ENVIRONMENT
    shell:
        command("models")


rule track:
    """Find and track the signer in a piece of a broadcast, or take the joints from a pose file."""
    input:
        manifest,
        **reads("track", "models", "masks"),
    output:
        receipt("track"),
    log:
        log_of("track"),
    resources:
        **resources_of("track"),
    conda:
        ENVIRONMENT
    shell:
        command("track")


rule join:
    """Join a broadcast's pieces into its joints and mouth tables."""
    input:
        manifest,
        **reads("join", "pieces"),
    output:
        receipt("join"),
    log:
        log_of("join"),
    resources:
        **resources_of("join"),
    conda:
        ENVIRONMENT
    shell:
        command("join")


rule extract:
    """Link each broadcast's tables under its name."""
    input:
        **reads("extract", "cues", "tracking"),
    output:
        receipt("extract"),
    log:
        log_of("extract"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        command("extract")

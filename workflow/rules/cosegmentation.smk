rule pair:
    """Align a video's clean copy with it in time and space, and learn the signer's colours."""
    input:
        manifest,
    output:
        receipt("pair"),
    log:
        log_of("pair"),
    resources:
        **resources_of("pair"),
    conda:
        ENVIRONMENT
    shell:
        command("pair")


rule segment:
    """Cut the signer out of each frame of a piece."""
    input:
        manifest,
        **reads("segment", "pairing"),
    output:
        receipt("segment"),
    log:
        log_of("segment"),
    resources:
        **resources_of("segment"),
    conda:
        ENVIRONMENT
    shell:
        command("segment")

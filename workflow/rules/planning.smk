checkpoint basis:
    """Set faulty broadcasts aside, and keep or renew the basis."""
    input:
        manifest,
        **reads("basis", "cues", "tracking"),
    output:
        receipt("basis"),
    log:
        log_of("basis"),
    localrule: True  # it reads only the tables' footers
    conda:
        ENVIRONMENT
    shell:
        command("basis")


checkpoint plan:
    """Choose the words, find their mentions in the basis, and share them among batches."""
    input:
        manifest,
        **reads("plan", "cues"),
    output:
        receipt("plan"),
    log:
        log_of("plan"),
    resources:
        **resources_of("plan"),
    conda:
        ENVIRONMENT
    shell:
        command("plan")

cues_job = job(
    "cues",
    "language",
    subtitles=fingerprint_of("subtitles"),
    suffix=lambda wildcards: Path(entry(wildcards).files["subtitles"]).suffix.lower(),
    **{key: extent_of(key) for key in ("seconds", "origin", "timecode")},
)


rule cues:
    """Read a broadcast's subtitles."""
    output:
        results.cues_stamp(BROADCAST),
    log:
        results.log("cues", BROADCAST),
    params:
        job=cues_job,
    priority: 1  # so that warnings show before hours go into tracking
    group:
        group_of("cues")
    resources:
        **needs(broadcast_hours, mb=(600, 30), minutes=(1, 0.5)),
    conda:
        ENVIRONMENT
    shell:
        STAMPED_JOB

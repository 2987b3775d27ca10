piece_count = extent_of("pieces")


def region(wildcards):
    return broadcasts[name_of[wildcards.broadcast]].region or config["region"]


def each_piece(path):
    return lambda wildcards: [path(wildcards.broadcast, piece) for piece in range(piece_count(wildcards))]


def track_input(wildcards):
    if broadcasts[name_of[wildcards.broadcast]].pose:
        return []
    if config["tracker"] == "holistic":
        return results.holistic_pose(wildcards.broadcast, wildcards.piece)
    return ancient(results.models_note("default"))


def signer_is_searched(wildcards):
    return not (broadcasts[name_of[wildcards.broadcast]].pose or region(wildcards))


track_job = job(
    "track",
    "tracker",
    "signer",
    "bf16",
    region=region,
    video=file_of("video"),
    pose=file_of("pose"),
    pieces=piece_count,
    mouthing_model=mouthing_model,
)


rule models:
    """Fetch what a tracker needs. That lives outside the results, so a note stands in for it."""
    output:
        touch(results.models_note("{tracker}")),
    log:
        results.log("models", "{tracker}"),
    params:
        job=job("models"),
    localrule: True  # compute nodes may have no network
    shell:
        JOB


rule holistic:
    """Run the mediapipe package on the signer's region in one piece of a video."""
    input:
        ancient(results.models_note("holistic")),
    output:
        results.holistic_pose("{broadcast}", "{piece}"),
    log:
        results.log("holistic", "{broadcast}.{piece}"),
    params:
        job=job("holistic", "signer", "bf16", region=region, video=file_of("video"), pieces=piece_count),
    shell:
        JOB


rule track:
    """Find and track the signer in one piece of a broadcast, or take the joints from a pose file."""
    input:
        track_input,
    output:
        temp(results.piece_joints("{broadcast}", "{piece}")),
        temp(results.piece_mouth("{broadcast}", "{piece}")),
    log:
        results.log("track", "{broadcast}.{piece}"),
    params:
        job=track_job,
    shell:
        JOB


rule extract:
    """Join a broadcast's pieces into its joints and mouth tables."""
    input:
        each_piece(results.piece_joints),
        each_piece(results.piece_mouth),
    output:
        results.joints("{broadcast}"),
        results.mouth("{broadcast}"),
    log:
        results.log("extract", "{broadcast}"),
    params:
        job=job(
            "extract",
            pieces=piece_count,
            searched=signer_is_searched,
            size=extent_of("size"),
            # The pieces are gone by the next run, so this rule has to notice what would have changed them.
            made_from=lambda wildcards: json.loads(track_job(wildcards)),
        ),
    shell:
        JOB

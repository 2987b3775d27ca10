def each_piece(path):
    return lambda wildcards: [path(wildcards.broadcast, piece) for piece in range(pieces(wildcards.broadcast))]


rule models:
    """Fetch MediaPipe's networks. They live outside the results, so a note stands in for them."""
    output:
        touch(results.models_note),
    log:
        results.log("models"),
    params:
        job=job("models"),
    localrule: True  # compute nodes may have no network
    shell:
        JOB


rule track:
    """Find and track the signer in one piece of a broadcast, or take the joints from its pose file."""
    input:
        lambda wildcards: [] if broadcasts[wildcards.broadcast].pose else ancient(results.models_note),
    output:
        temp(results.piece_joints("{broadcast}", "{piece}")),
        temp(results.piece_mouth("{broadcast}", "{piece}")),
    log:
        results.log("track", "{broadcast}.{piece}"),
    params:
        job=job("track", "signer", video=file_of("video"), pose=file_of("pose"), pieces=lambda w: pieces(w.broadcast)),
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
        job=job("extract", pieces=lambda wildcards: pieces(wildcards.broadcast)),
        # The pieces are gone by the next run, so this rule has to notice what would have changed them.
        track=job("track", "signer", video=file_of("video"), pose=file_of("pose")),
    shell:
        JOB

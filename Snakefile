from snakemake.utils import min_version

min_version("9.27")

# Not a `configfile:`, so that `config` holds only what was given. That goes before what the results folder remembers.
DEFAULTS = Path(str(workflow.current_basedir), "config/config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/cosegmentation.smk"
include: "workflow/rules/vision.smk"
include: "workflow/rules/planning.smk"
include: "workflow/rules/mining.smk"
include: "workflow/rules/lexicon.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        results.instances,
        results.index,
        needed_for("extract", "instances", "report"),


rule lexicon:
    """Stop before the report."""
    input:
        results.instances,
        needed_for("extract", "instances"),


rule tables:
    """Stop before mining."""
    input:
        needed_for("extract"),


onstart:
    opened()


onsuccess:
    close_run()

from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.current_basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/vision.smk"
include: "workflow/rules/mining.smk"
include: "workflow/rules/lexicon.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        # Named here as well, so that tracking is scheduled before the `plan` checkpoint has run.
        each_broadcast(results.joints),
        results.index,


onstart:
    save_config(config)
    save_names(results, list(broadcasts))


onsuccess:
    print(summarise(results, workflow.dag_settings.until))

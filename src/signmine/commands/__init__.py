"""The subcommands that work on a single video or file, outside the workflow."""

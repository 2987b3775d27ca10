"""The workflow's own logic: what is in the archive, what is out of date, and the jobs that bring it up to date."""

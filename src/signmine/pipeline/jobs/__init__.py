"""For each rule of the workflow, a function of its name that does one task: it reads tables, computes and writes.

It is given the `Workspace`, the path to write to, and by name the task's arguments and the paths of what it reads.
"""

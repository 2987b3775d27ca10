"""The joint tracker of Pfister et al. (section 4.2): colour posteriors, and a random forest that finds head and hands.

`stage` frames the signer and gives the posteriors, `trees` is the forest, `following` tracks with it, and `training`
teaches it the default tracker's output.
"""

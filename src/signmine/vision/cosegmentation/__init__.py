"""A video and a clean copy of its programme, without the signer → a mask of the signer in each frame.

This is section 4.2 of Pfister et al. `timing` and `placing` align the copy, `difference` finds the clamp, and
`cutting` is the GrabCut. `pairing` does what is needed once for a whole video, and `segmenting` the rest.
"""

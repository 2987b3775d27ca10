# signmine's settings, with their defaults. `snakemake` in a checkout reads this file.
# `signmine run --configfile FILE` lays FILE over it, so FILE needs only the keys that you change.
# A results folder remembers what was changed, until a later run changes it again.

# The folder that holds the broadcasts, at any depth. A broadcast is a video, a .pose file or both,
# with subtitles of the same stem: news.mp4 with news.vtt or news.en.srt. Or a sample sheet that lists them.
broadcasts: resources/broadcasts

# Where the results go.
out: results

# The subtitles' language, as a code such as en, de or pt-BR. It decides which forms are one word.
language: en

# The encoding of those subtitle files that are not sound Unicode, such as cp1250, iso8859-2 or utf-8.
# With null, it is told from each file and the language, and a file that leaves doubt is set aside.
encoding: null

# The tier that holds the translations in ELAN files, such as news.eaf beside news.mp4. They then stand for subtitles.
# With null, ELAN files are passed over.
subtitle_tier: null

# A text file with one word, phrase or group (buy: purchase, shop) on each line.
# All of them are mined, function words too.
# With null, the most frequent content words are mined.
words: null

# A folder with clips of known signs: house.mp4, or house/*.mp4 for several, or .pose files.
# They confirm what is mined, and start words that have too few mentions. What the corpus shows goes before them.
dictionary: null

# How many frequent words to mine when there is no list.
vocabulary_size: 1000

# A word with fewer mentions is not mined. Below about 5, a sign can't be told from chance.
min_mentions: 5

# default: hand shape, likelihood search and a fitted lag.
# paper: Pfister et al. (2013) as published. It is far less accurate, and is here as a baseline.
# paper-no-gate, paper-no-search: that paper's two ablations.
preset: default

# hands: the signer is the person whose hands move.
# face: follow the largest face, for close-ups that show no hands. On TV that would be the newsreader.
signer: hands

# Look for the signer only here: [left, top, right, bottom], as shares of the picture's width and height.
# [0.6, 0.4, 1, 1] is the lower right corner. Set it if `signmine preview` shows the wrong person.
region: null

# default: MediaPipe's networks on OpenVINO.
# holistic: the mediapipe package, for exactly its 543 points, which are kept as .pose files. It is far slower.
# forest: the paper's random forest, which finds the head and the middle of each hand, but no fingers.
tracker: default

# For `tracker: forest`: a file from `signmine train forest`.
forest_model: null

# Where a video has a clean copy without the signer (news.clean.mp4), cut the signer out with its help.
# With false, clean copies are passed over.
cosegment: true

# Compute in bf16 on CPUs that have it, which is faster. With false, every machine gives nearly the same points.
bf16: true

# In your own file, `mouth.tracker: dbn` is short for the nested form.
mouth:
  # mesh: the face mesh says where the mouth is.
  # dbn: a deep-belief lip tracker does, and stores its contour. It needs a lips_model, and is slower.
  tracker: mesh
  # How dbn refines the box around the lips: gradient, newton or full. They are equally good, and gradient is fastest.
  search: gradient

# For `mouth.tracker: dbn`: a file from `signmine train lips`.
lips_model: null

# A classifier from `signmine train mouthing`. With null, each piece of video trains its own.
mouthing_model: null

# The number of batches among which the words are shared, or per-word for one each. Results are the same.
# A batch is mined by one job, and again when one of its words changes. Raise it when you have more cores than this.
batches: 8

# The most instances of a word that the report shows as clips. Accepted and rejected ones are counted apart.
# The tables list all of them.
clips_per_word: 12

# The folder for MediaPipe's networks (16 MB). With null, they are fetched once into your cache folder.
# For a machine without a network, copy that folder over and name it here.
models: null

# For `tracker: holistic`: the Python of an environment that has envs/holistic.txt installed.
# With null, one is made in your cache folder.
holistic_python: null

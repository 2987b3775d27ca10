# The environment of the jobs under `--sdm conda`. They run the code of the signmine that starts them.
# It has what pyproject.toml asks for, less what only that signmine needs.
name: signmine
channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
      - av>=19.2.0
      - chardet>=7.9.0
      - defusedxml>=0.7.1
      - filelock>=4.7.0
      - jinja2>=3.1.6
      - jsonschema>=4.26.0
      - langcodes[data]>=3.5.2
      - nltk>=3.10.4
      - numpy>=2.5.5
      - opencv-python-headless>=5.1.0.95
      - openvino>=2026.5.1
      - pandas>=3.1.2
      - platformdirs>=4.16.0
      - pose-format>=0.15.0
      - pyarrow>=27.0.0
      - pympi-ling>=1.71
      - pysubs2>=1.9.0
      - pyyaml>=6.0.5
      - regex>=2027.1.3
      - scikit-learn>=1.10.0
      - scipy>=1.18.1
      - simplemma>=2.0.0
      - threadpoolctl>=3.8.0
      - tqdm>=4.70.2
      - ttconv>=1.2.3
      - webvtt-py>=1.0.1
      - py-rattler>=0.30.2
      - icu4py>=1.2.0
      - janome>=0.6.1

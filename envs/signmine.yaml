# A conda environment for signmine, on clusters that offer no Python of their own:
#   conda env create -f envs/signmine.yaml && conda run -n signmine pip install .
name: signmine
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip

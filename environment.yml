# For a GPU, replace pytorch-cpu with pytorch-gpu, and torchvision's cpu* with cuda*.
name: capsrepro
channels:
  - conda-forge
dependencies:
  - python>=3.12  # conda takes the newest for which it has PyTorch and Numba
  - pytorch-cpu>=2.11
  - torchvision=*=cpu*
  - numba>=0.62
  - pip
  - pip:
      - --editable .[dev]

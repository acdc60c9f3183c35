PYTHON ?= python3
BIN := .venv/bin
KATEX := katex@0.19.12

.PHONY: install replicate test test-cuda test-slurm test-docs lab docs sync

install: .venv/installed

# TORCH_INDEX names the index that PyTorch comes from, such as the one for its CPU-only build.
.venv/installed: pyproject.toml .ci/jupyter_server_config.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "These targets need Python 3.15 or later: name one with make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),$(BIN)/python -m pip install torch torchvision --index-url "$(TORCH_INDEX)")
	$(BIN)/python -m pip install --editable ".[dev]"
	cp .ci/jupyter_server_config.py .venv/etc/jupyter/
	touch $@

replicate: install
	$(BIN)/capsrepro replicate --budget quick --out out/quick

test: install
	$(BIN)/python .ci/check.py

test-cuda: install
	$(BIN)/python .ci/cuda_check.py

test-slurm: install
	$(BIN)/python .ci/slurm.py

# Open every page of the site in Chromium, at a desktop's width and at a phone's.
test-docs: docs
	$(BIN)/python -m pip install --quiet --editable ".[test-docs]"
	$(BIN)/python .ci/site_check.py

lab: install
	$(BIN)/jupyter lab --notebook-dir . nbs/index.ipynb

# The site brings its own copy of KaTeX, so its equations need no other server.
docs: install
	@command -v quarto >/dev/null || { echo "make docs needs Quarto on the PATH: conda install -c conda-forge quarto" >&2; exit 1; }
	@command -v npm >/dev/null || { echo "make docs needs npm on the PATH: conda install -c conda-forge nodejs" >&2; exit 1; }
	$(BIN)/python .ci/docs.py
	npm install --silent --no-save --ignore-scripts --prefix _proc/_npm $(KATEX)
	cp -R _proc/_npm/node_modules/katex/dist _proc/katex
	quarto render _proc --output-dir _site
	$(BIN)/python .ci/search_index.py
	rm -rf _docs && mv _proc/_site _docs

# Rebuild what is derived: the package from the notebooks, then all that shows a record.
sync: install
	$(BIN)/ruff format
	$(BIN)/nbdev_export
	$(BIN)/python .ci/published.py
	$(BIN)/python .ci/outputs.py
	$(BIN)/nbdev_clean

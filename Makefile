PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/ready

# The notebooks' kernel is started by name, and must be this environment's.
export PATH := $(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1

# A progress bar would differ from run to run, and must stay out of stored outputs.
refresh: export TQDM_DISABLE := 1

.PHONY: book pdf test test-browser lint bench publish lab edit refresh clean

book: $(READY)
	rm -rf _build/html _build/.doctrees
	.venv/bin/jupyter-book build book --path-output . -W -n --keep-going
	@echo "Open $(CURDIR)/_build/html/index.html"

pdf: $(READY)
	rm -rf _build/latex _build/.doctrees
	.venv/bin/jupyter-book build book --path-output . -W -n --keep-going --builder latex
	$(MAKE) -C _build/latex LATEXMKOPTS="-silent -halt-on-error"
	.venv/bin/pytest tests/pdf
	@echo "Open $(CURDIR)/_build/latex/book.pdf"

test: $(READY)
	.venv/bin/pytest -n auto
	.venv/bin/pytest -n auto --dist loadscope --nbval --nbval-current-env book

test-browser: book
	.venv/bin/pytest -n 2 tests/browser

publish: $(READY)
	.venv/bin/python book/_ext/catalog.py

lint: $(READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

bench: $(READY)
	.venv/bin/pip install --quiet -c requirements.txt -r benchmarks/requirements.txt
	.venv/bin/pip install --quiet --no-deps robpy==0.0.6 # It asks for an older scikit-learn.
	.venv/bin/python -m benchmarks.run

# book/_lab turns off the MyST extension, and the lazy layout under which links miss their targets.
lab: $(READY)
	.venv/bin/python book/_ext/reading_copies.py notebooks
	JUPYTER_CONFIG_PATH=$(CURDIR)/book/_lab .venv/bin/jupyter lab notebooks

edit: $(READY)
	.venv/bin/jupyter lab book

NOTEBOOKS ?= book/*.ipynb
refresh: $(READY)
	.venv/bin/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False $(NOTEBOOKS)
	.venv/bin/jupyter nbconvert --to notebook --coalesce-streams --inplace $(NOTEBOOKS)

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or newer is needed: try make PYTHON=python3.15")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet -r requirements.txt -e .
	touch $@

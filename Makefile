# Every target does its own set-up. docs/architecture.md describes them.
PYTHON ?= $(if $(shell python3.11 -V 2>&1 | grep '^Python 3'),python3.11,python3)
VENV ?= .venv
SETOUT_CACHE ?= $(HOME)/.cache/setout
SETOUT_NODE_MODULES ?= $(SETOUT_CACHE)/node/node_modules
export SETOUT_CACHE SETOUT_NODE_MODULES

PY = "$(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)/python"
PYTEST = $(PY) -m pytest $(ARGS)
SCENARIOS = $(PYTEST) -c pyproject.toml -p window.harness.plugin

.PHONY: dist demo run test test-plain test-blender test-window test-engine test-background test-versions try \
	screenshots lint bench validate check-install venv validator

dist:
	$(PYTHON) scripts/build_zip.py

demo: venv dist
	$(PY) scripts/demo.py

run:
	$(PYTHON) scripts/open_window.py $(ARGS)

# A process per tier, so that the plain tier runs with no bpy loaded.
test: test-plain test-blender test-window

test-plain: venv
	$(PYTEST) tests/plain

test-blender: venv validator
	$(PYTEST) tests/blender

test-window: venv
	$(PYTEST) tests/window

test-engine: venv
	$(PYTEST) tests/engine

test-background: venv validator
	$(PY) scripts/background_tests.py $(ARGS)

test-versions: validator
	$(PYTHON) scripts/version_tests.py $(ARGS)

try: venv
	$(SCENARIOS) -rP "$(or $(FILE),$(error Name a scenario file: make try FILE=path))"

screenshots: venv
	SETOUT_SCREEN=1500x940 $(SCENARIOS) tests/window/*screenshots.py

lint: venv
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) scripts/check_types.py

bench: venv
	$(PY) -m benchmarks.run $(ARGS)

validate: dist
	$(PYTHON) scripts/validate_zip.py dist/*.zip

check-install: venv
	$(PY) scripts/check_install.py

venv:
	@$(PYTHON) scripts/environments.py "$(VENV)"

validator:
	@$(PYTHON) scripts/gltf_validator.py

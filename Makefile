BIN := $(CURDIR)/.venv/bin
RASA := "$(BIN)/python" "$(CURDIR)/scripts/quiet_rasa.py"
INSTALLED := .venv/.installed
LATEST := .venv-latest/.installed
MODEL := example_bot/models/example.tar.gz
UV := .tools/uv
# A file's tests share trained models, so they stay with one worker.
PYTEST := -m pytest --numprocesses logical --maxprocesses 4 --dist loadfile

export RASA_TELEMETRY_ENABLED := false
export SQLALCHEMY_SILENCE_UBER_WARNING := 1
export TF_CPP_MIN_LOG_LEVEL := 2
export UV_CACHE_DIR ?= $(CURDIR)/.tools/cache
export HF_HOME ?= $(CURDIR)/.tools/huggingface

PORT ?= 5005
OLDEST_RASA ?= 3.6.0

.DELETE_ON_ERROR:
.PHONY: chat test test-quick test-latest test-oldest lint install install-latest lock missing

chat: $(MODEL)
	cd example_bot && $(RASA) shell --model models/example.tar.gz --interface 127.0.0.1 --port $(PORT)

# The tests validate the bot's data; here, Rasa's validator would only warn, wrongly, that the
# form's questions are unused. The folder is named so that deleting a file counts as a change.
$(MODEL): $(INSTALLED) $(shell find example_bot/*.yml example_bot/data) $(shell find rasa_joint_slu -name '*.py' -o -name '*.yml')
	cd example_bot && $(RASA) train --skip-validation --fixed-model-name example

test: lint
	"$(BIN)/python" $(PYTEST)

# The two folders need no Rasa model, but train networks for minutes.
test-quick: $(INSTALLED)
	"$(BIN)/python" $(PYTEST) -m "not rasa_model" --ignore tests/models --ignore tests/benchmarks

# The two folders run the installed commands, which cannot be installed without Rasa.
test-latest: $(LATEST)
	.venv-latest/bin/python $(PYTEST) --without-rasa -m "not rasa_model" --ignore tests/cli --ignore tests/end_to_end

test-oldest: $(INSTALLED)
	"$(BIN)/python" -m pytest tests/end_to_end/test_installation.py -k beside --beside-rasa $(OLDEST_RASA)

lint: $(INSTALLED)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

install: $(INSTALLED)

install-latest: $(LATEST)

# An environment links to a Python outside it, which may have been removed since.
unless_working = $(if $(realpath $(1)/bin/python),,missing)

# Without bytecode, the first `rasa` command would compile Rasa and TensorFlow as it imports them.
$(INSTALLED): pyproject.toml requirements.lock scripts/install $(call unless_working,.venv) | $(UV)
	@scripts/install .venv 3.10 --compile-bytecode --requirement requirements.lock --editable .

# TensorFlow has no build for Python 3.15. The lock is named so that `make lock` upgrades this too.
$(LATEST): pyproject.toml requirements.lock scripts/install $(call unless_working,.venv-latest) | $(UV)
	@printf 'rasa\ntensorflow-macos\n' | scripts/install .venv-latest 3.14 --upgrade \
		--requirement pyproject.toml --all-extras --group latest --excludes /dev/stdin

$(UV):
	@scripts/install-uv

# Upgrade for this platform first, then add the others. Solved all at once, the lock would hold
# packages back for the sake of later Pythons, on which Rasa does not run.
LOCK := $(UV) pip compile pyproject.toml --all-extras --group dev --python "$(BIN)/python" \
	--no-annotate --custom-compile-command "make lock" --quiet --output-file requirements.lock
lock: | $(INSTALLED) $(UV)
	$(LOCK) --upgrade
	$(LOCK) --universal --python-version 3.10

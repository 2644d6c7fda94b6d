BIN := $(CURDIR)/.venv/bin
RASA := "$(BIN)/python" "$(CURDIR)/scripts/quiet_rasa.py"
INSTALLED := .venv/.installed
MODEL := example_bot/models/example.tar.gz

export RASA_TELEMETRY_ENABLED := false
export SQLALCHEMY_SILENCE_UBER_WARNING := 1
export TF_CPP_MIN_LOG_LEVEL := 2

PORT ?= 5005

.DELETE_ON_ERROR:
.PHONY: chat test lint install lock

chat: $(MODEL)
	cd example_bot && $(RASA) shell --model models/example.tar.gz --interface 127.0.0.1 --port $(PORT)

# The tests validate the bot's data; here, Rasa's validator would only warn, wrongly, that the
# form's questions are unused. The folder is named so that deleting a file counts as a change.
$(MODEL): $(INSTALLED) $(shell find example_bot/*.yml example_bot/data) $(shell find rasa_joint_slu -name '*.py')
	cd example_bot && $(RASA) train --skip-validation --fixed-model-name example

test: lint
	"$(BIN)/pytest"

lint: $(INSTALLED)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock scripts/install
	scripts/install
	touch $@

# Pin what pyproject.toml asks for. Versions that are already pinned stay.
lock: | $(INSTALLED)
	"$(BIN)/uv" pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.10 \
		--no-annotate --custom-compile-command "make lock" --quiet --output-file requirements.lock

# run, build and test need only Go. lint, bench, eval and starter also need Python 3.11.

export CGO_ENABLED ?= 0

CACHE := $(CURDIR)/.cache
GOLANGCI_VERSION := 2.12.2
GOLANGCI := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
# Modules of their own keep the kernel generator's and the benchmark's dependencies out of the product.
TOOL_MODULES := index/internal/simd/gen cmd/bench
PYTHON_SOURCE := $(shell git ls-files '*.py' 2>/dev/null)

.PHONY: run build test linters lint bench bench-filter eval fit fuzz vulncheck starter dist clean

run: build
	@bin/cluedb --interactive 'CLUE FOR (drama, musical) AVOID (afternoon)'

build:
	@go build -o bin/ ./cmd/cluedb

test:
	go test ./...

linters: $(GOLANGCI) $(CACHE)/lint/ready

lint: linters
	go vet -tags eval ./...
	$(GOLANGCI) run --build-tags eval ./...
	for module in $(TOOL_MODULES); do (cd $$module && go vet ./... && $(GOLANGCI) run ./...) || exit; done
	$(CACHE)/lint/bin/ruff check --config .ci/python.toml $(PYTHON_SOURCE)
	$(CACHE)/lint/bin/ruff format --check --config .ci/python.toml $(PYTHON_SOURCE)
	$(CACHE)/lint/bin/mypy --strict --ignore-missing-imports --cache-dir $(CACHE)/mypy $(PYTHON_SOURCE)

# make bench [VECTORS=file NAME=label] [BENCH='-contests graph,exact']
bench: build $(CACHE)/peers/ready
	go run -C cmd/bench . -python $(CACHE)/peers/bin/python -cluedb $(CURDIR)/bin/cluedb -docs $(CURDIR)/docs \
		$(if $(VECTORS),-vectors $(abspath $(VECTORS))) $(if $(NAME),-name $(NAME)) $(BENCH)

# The filter contest has data of its own, which is embedded once. That needs WordNet 3.0, in WORDNET_DIR.
GLOSSES := $(CACHE)/glosses.f32
bench-filter: $(GLOSSES)
	$(MAKE) bench BENCH='-contests filter -glosses $(abspath $(GLOSSES)) $(BENCH)'

$(GLOSSES):
	$(MAKE) $(CACHE)/glosses/ready
	$(CACHE)/glosses/bin/python cmd/bench/glosses.py $@.part
	mv $@.part $@

# make eval DATA=folder [EVAL=pattern]; docs/evaluation.md says what the folder holds.
eval: build $(CACHE)/peers/ready
	@test -d "$(DATA)" || { echo 'name the folder of public data: make eval DATA=folder' >&2; exit 2; }
	rm -rf $(CACHE)/eval
	bin/cluedb --db $(CACHE)/eval "USE starter" \
		"IMPORT '$(DATA)/vectors/glove-6b-50d.bin.gz' AS glove" \
		"IMPORT '$(DATA)/vectors/numberbatch-41k.bin.gz' AS numberbatch" \
		"IMPORT '$(DATA)/vectors/googlenews-8k.bin.gz' AS googlenews"
	CLUEDB_DATA=$(abspath $(DATA)) CLUEDB_EVAL_DB=$(CACHE)/eval CLUEDB_PYTHON=$(CACHE)/peers/bin/python \
		go test -tags eval -run 'TestEval$(EVAL)' -v -count 1 -timeout 1h ./...

# make fit DATA=folder refits the listener and the speaker to the real turns there.
fit:
	@test -d "$(DATA)" || { echo 'name the folder of public data: make fit DATA=folder' >&2; exit 2; }
	CLUEDB_DATA=$(abspath $(DATA)) go test -tags eval -run 'TestEvalFit$$' -v -count 1 ./solve/codenames -update

FUZZTIME := 5m
fuzz:
	for package in $$(go list ./...); do for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package || exit; done; done

# make vulncheck [VULNDB=file:///a/copy/of/the/database]
vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 $(if $(VULNDB),-db $(VULNDB)) ./...

starter: $(CACHE)/recipe/ready
	cd store/starter && $(CACHE)/recipe/bin/python -m recipe
	go generate ./store/starter

dist:
	.ci/dist

clean:
	rm -rf bin dist $(CACHE)

# A package of the linter, where one can be had, spares the minutes that building it takes.
$(GOLANGCI):
	micromamba create --quiet --yes --prefix $(dir $(@D)) --channel conda-forge golangci-lint=$(GOLANGCI_VERSION) || \
		GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

$(CACHE)/lint/ready: .ci/requirements.txt
$(CACHE)/peers/ready: cmd/bench/requirements.txt
$(CACHE)/glosses/ready: cmd/bench/glosses-requirements.txt
$(CACHE)/recipe/ready: store/starter/recipe/requirements.txt
$(CACHE)/lint/ready $(CACHE)/peers/ready $(CACHE)/glosses/ready $(CACHE)/recipe/ready:
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

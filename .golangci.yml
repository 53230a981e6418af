version: "2"

linters:
  default: standard
  disable:
    - govet # make lint runs go vet itself.
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: _test\.go # A test's few short strings read better joined with +=.
        text: stringsbuilder

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt

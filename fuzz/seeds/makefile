GO := go

test lint: build ; $(GO) vet
	@pytest -q

build:
ifdef CI
	npm run build
endif

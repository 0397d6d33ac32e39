# The image of a worker, built from the root of this repository. It has not been built.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN make cluster-build

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home codegenie \
    && install -d -o codegenie /mirrors
COPY --from=build /source/target/release/codegenie-fleet /usr/local/bin/
USER codegenie
ENV CODEGENIE_MIRRORS=/mirrors
ENTRYPOINT ["codegenie-fleet"]

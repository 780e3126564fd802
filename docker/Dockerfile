# ozz with its toolchain, Debian's kernel source and the patched QEMU. From the project's root:
#
#   docker build -f docker/Dockerfile -t ozz .
ARG BASE=debian:12

FROM ${BASE} AS tools
# Only the launcher and its list come first, so that an edit to ozz keeps this layer.
COPY ozz /opt/ozz/
COPY ozz-core/src/main/resources/dev/ozz/core/base/packages.tsv /opt/ozz/lib/
RUN /opt/ozz/ozz --install-packages && apt-get clean && rm -rf /var/lib/apt/lists/*

FROM tools AS build
COPY . /src
RUN /src/scripts/install /opt/release && XDG_CACHE_HOME=/cache /opt/release/bin/ozz kernel qemu

FROM tools
COPY --from=build /opt/release/ /usr/local/
COPY --from=build /cache/ozz/qemu/ /opt/ozz/qemu/
RUN mkdir -m 1777 /cache /work && git config --system safe.directory '*'
ENV OZZ_NO_INSTALL=1 OZZ_QEMU_PREBUILT=/opt/ozz/qemu XDG_CACHE_HOME=/cache
WORKDIR /work
ENTRYPOINT ["ozz"]

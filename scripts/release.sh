#!/usr/bin/env bash
# Builds static release archives and their checksums in dist/.
# Usage: scripts/release.sh [OS/ARCH...]     Needs Go, tar and zip.
set -euo pipefail
cd "$(dirname "$0")/.."

platforms=("$@")
[ $# -gt 0 ] || platforms=({linux,darwin,windows}/{amd64,arm64})
version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' internal/version/version.go)

rm -rf dist
mkdir dist
for platform in "${platforms[@]}"; do
  os=${platform%/*} arch=${platform#*/}
  name=credence-$version-$os-$arch
  echo "$name" >&2
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags '-s -w' -o "dist/$name/" .
  cp -R README.md CHANGELOG.md LICENSE docs workflow "dist/$name"
  if [ "$os" = windows ]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum credence-*; else shasum -a 256 credence-*; fi >SHA256SUMS

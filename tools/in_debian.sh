#!/usr/bin/env bash
# in_debian.sh RELEASE PACKAGES COMMAND runs a command in a new, bare Debian system that has only those packages.
# It starts in a copy of this checkout's last commit, with the wheels of dist and any shared test data. This needs root.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
mmdebstrap --quiet --variant=apt --include="ca-certificates,$2" --skip=cleanup/apt/lists "$1" "$root"
# It trusts what this machine trusts, and shares its compiler cache.
cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
chroot "$root" update-ca-certificates >/dev/null
cache=$(ccache --get-config cache_dir 2>/dev/null || echo "$root/unshared")
mkdir -p "$cache" "$root"/{cache,shared,stimforge}
git -c safe.directory="$PWD" archive HEAD | tar -x -C "$root/stimforge"
[[ ! -d dist ]] || cp -r dist "$root/stimforge"

# The mounts end with the command, so removing the system cannot reach through them.
unshare --mount bash -ec '
  mount --bind "$2" "$1/cache" && mount --rbind /dev "$1/dev" && mount --rbind /proc "$1/proc"
  if [[ -d $4 ]]; then mount --bind -o ro "$4" "$1/shared"; else rmdir "$1/shared"; fi
  exec chroot "$1" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin CCACHE_DIR=/cache \
    STIMFORGE_WERROR="${STIMFORGE_WERROR:-OFF}" \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt bash -ec "cd /stimforge; $3"' - "$root" "$cache" "$3" "${STIMFORGE_SHARED:-../shared}"

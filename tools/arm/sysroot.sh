#!/usr/bin/env bash
# sysroot.sh FOLDER unpacks Debian's arm64 libraries there. The packages of this machine are left alone.
set -euo pipefail
root=$1
packages=$(sed -n 's/^\(build\|test\) //p' "$(dirname "$0")/../packages.txt" | xargs -n 1 | grep -- '-dev$' | paste -sd,)
[[ $(cat "$root/packages" 2>/dev/null) == "$packages" ]] && exit

echo "Unpacking Debian's arm64 libraries into $root" >&2
rm -rf "$root" && mkdir -p "$root"
mmdebstrap --quiet --mode=chrootless --variant=extract --architectures=arm64 --skip=check/qemu \
  --include="libstdc++-12-dev,$packages" bookworm "$root"

# The emulator looks here before it looks in /, so nothing else should shadow the real folders.
find "$root" -mindepth 1 -maxdepth 1 ! -name usr ! -name lib -exec rm -rf {} +
find "$root" -type l -lname '/*' -printf '%p\0%l\0' | while read -rd '' link && read -rd '' target; do
  ln -sfnr "$root$target" "$link"
done
# The links that the packages' own scripts would have made.
libraries=$root/usr/lib/aarch64-linux-gnu
ln -sfr "$libraries"/openblas-pthread/*.so* "$libraries"
ln -sfr "$libraries"/openblas-pthread/pkgconfig/* "$libraries/pkgconfig"
echo "$packages" >"$root/packages"

#!/usr/bin/env bash
# A program outside the checkout builds and runs against an install that has been moved.
set -euo pipefail
build=$1 libdir=$2 version=$3

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/consumer" "$work"
cd "$work"
cmake --install "$build" --prefix "$work/installed"
mv installed moved

export PKG_CONFIG_PATH=$work/moved/$libdir/pkgconfig
test "$(pkg-config --modversion ica)" = "$version"

read -ra flags <<<"$(pkg-config --cflags --libs ica)"
"$CC" -std=c99 consumer/main.c "${flags[@]}" -Wl,-rpath,"$(pkg-config --variable=libdir ica)" -o shared
test "$(./shared)" = "$version"

cmake -S consumer -B consumer/build -DCMAKE_PREFIX_PATH="$work/moved"
cmake --build consumer/build
test "$(consumer/build/shared)" = "$version"

if [[ -e moved/bin/ica ]]; then
    moved/bin/ica --help >/dev/null
fi

# Without the shared library, these can only have linked the static one.
rm "moved/$libdir"/libica.so*
read -ra flags <<<"$(pkg-config --static --cflags --libs ica)"
"$CC" -std=c99 consumer/main.c "${flags[@]}" -o static
test "$(./static)" = "$version"
test "$(consumer/build/static)" = "$version"

"$CC" -std=c99 -static consumer/main.c "${flags[@]}" -o wholly_static
test "$(./wholly_static)" = "$version"

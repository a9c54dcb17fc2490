#!/bin/sh
# Makes the bundles in fixtures/ from the first release's source. Run it from the repository's root.
set -eu
source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
fixtures="$PWD/packages/core/test/first-release/fixtures"

git archive 9d36cdc packages/core/src | tar -x -C "$source"
cp -R node_modules/zustand node_modules/eventsource-parser "$source"
esbuild="$PWD/node_modules/.bin/esbuild"
cd "$source"
mkdir node_modules
mv zustand eventsource-parser node_modules

bundle() {
  "$esbuild" --bundle --format=cjs --platform=node --external:libsql --external:pg \
    --banner:js="// Generated from commit 9d36cdc by ../freeze.sh. Do not edit." >"$fixtures/$1.bundle"
}

bundle client <<JS
export { connectChat } from "./packages/core/src/chat/remote";
JS

bundle stores <<JS
export { sqliteStore } from "./packages/core/src/stores/sqlite";
export { postgresStore } from "./packages/core/src/stores/postgres";
JS

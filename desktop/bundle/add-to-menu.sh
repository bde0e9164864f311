#!/bin/sh
# Put this copy of Tieout in the applications menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
# An entry reads its command twice, as a string and then as quoted words.
program=$(printf '%s' "$here/Tieout" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
mkdir -p "$menu"
{
  grep -v -e '^Exec=' -e '^Icon=' "$here/tieout.desktop"
  printf 'Exec="%s"\nIcon=%s\n' "$program" "$here/tieout.png"
} >"$menu/tieout.desktop"
echo "Tieout is in the menu. To take it out, delete $menu/tieout.desktop"

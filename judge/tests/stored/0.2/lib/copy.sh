copy() { cat "$1" > "$2"; }

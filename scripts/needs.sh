# For the other scripts to source, from the root of the checkout. It installs what they need.

target="$(realpath -m "${CARGO_TARGET_DIR:-target}")"
web=crates/server/web

# need COMMAND DEBIAN_PACKAGE
need() {
  command -v "$1" >/dev/null || install_package "$1" "$2"
}

install_package() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs $1. Install it (Debian calls it $2), and run this again." >&2
    exit 1
  fi
  local root=()
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" apt-get install -y -qq --no-install-recommends "$2"
}

need_python() {
  python3 -c 'import ensurepip' 2>/dev/null || install_package "Python with venv" python3-venv
}

need_node_modules() {
  if ! command -v npm >/dev/null; then
    echo "The web client needs Node.js 20.19 or later, with npm. Install it, and run this again." >&2
    exit 1
  fi
  npm --prefix $web ci --ignore-scripts --no-audit --no-fund
}

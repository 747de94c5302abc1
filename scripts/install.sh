# shellcheck shell=bash
# Sourced by ./dev, from the project's root. Each need_* does nothing when the need is already met.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has_command() {
  command -v "$1" >/dev/null
}

has_package() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ ^installed ]]
}

need_packages() {
  local package missing=()
  for package; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Debian starts and enables a server on installing it, but the benchmark runs its own copy.
need_server_without_service() {
  local package=$1 service=$2
  has_package "$package" && return 0
  need_packages "$package"
  as_root invoke-rc.d "$service" stop
  as_root update-rc.d "$service" disable
}

has_recent_node() {
  has_command node && has_command npm && (($(node -p 'parseInt(process.versions.node)') >= 22))
}

# The MCP conformance suite needs Node 22, and Debian 12 has 18.
need_node() {
  has_recent_node && return 0
  local from_conda=$PWD/.cache/node-conda from_npm=$PWD/.cache/node-npm
  export PATH=$from_conda/bin:$from_npm/node_modules/.bin:$PATH
  has_recent_node && return 0
  echo "dev: installing Node 22 under .cache/" >&2
  if has_command micromamba; then
    micromamba create --quiet --yes --prefix "$from_conda" --override-channels -c conda-forge nodejs=22
  else
    has_command npm || need_packages npm ca-certificates
    # npm comes along because Debian's own finds its modules only under Debian's node.
    npm install --prefix "$from_npm" --ignore-scripts=false --no-audit --no-fund node@22 npm@10
  fi
  hash -r
  has_recent_node || { echo "dev: could not install Node 22; put one on PATH" >&2 && return 1; }
}

need_node_packages() {
  need_node
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci
}

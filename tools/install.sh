# How ./dev gets the compiler and libraries. It reads this file; nothing runs it by itself.

conda_folder=${XDG_CACHE_HOME:-$HOME/.cache}/stimforge/conda

missing_packages() {
  local package
  for package in $(sed -n "s/^$1 //p" tools/packages.txt); do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

# Older releases have libraries that are too old, and other systems give them other names.
has_recent_apt() {
  [[ -f /etc/os-release ]] && (
    . /etc/os-release
    release=${VERSION_ID:-99}
    case $ID in
      debian) ((${release%%.*} >= 12)) ;;
      ubuntu) ((${release%%.*} >= 24)) ;;
      *) false ;;
    esac
  )
}

may_install() { ((EUID == 0)) || id -Gn | grep -qwE 'sudo|admin' || sudo -n true 2>/dev/null; }

as_root() { if ((EUID == 0)); then "$@"; else sudo -E "$@"; fi; }

# apt, conda, or none for libraries that you have installed yourself.
if [[ -z ${STIMFORGE_PACKAGES:-} ]]; then
  STIMFORGE_PACKAGES=conda
  if has_recent_apt && { [[ -z $(missing_packages build) ]] || may_install; }; then STIMFORGE_PACKAGES=apt; fi
fi

# Makes the environment of environment.yml, and activates it for the rest of this task.
use_conda() {
  [[ ${CONDA_PREFIX:-} != "$conda_folder" ]] || return 0
  if ! cmp -s environment.yml "$conda_folder/environment.yml"; then
    local conda
    conda=$(type -P micromamba mamba conda | head -n 1) || true
    if [[ -z $conda ]]; then
      echo "This needs the compiler and libraries from conda-forge, which takes micromamba, mamba or conda." >&2
      echo "Install one of them, which needs no root, and try again. docs/install.md has the other ways." >&2
      exit 1
    fi
    echo "Installing environment.yml from conda-forge into $conda_folder" >&2
    rm -rf "$conda_folder"
    "$conda" env create --quiet --yes --prefix "$conda_folder" --file environment.yml >&2
    cp environment.yml "$conda_folder"
  fi
  export CONDA_PREFIX=$conda_folder PATH=$conda_folder/bin:$PATH
  local script
  set +eu
  for script in "$conda_folder"/etc/conda/activate.d/*.sh; do [[ ! -f $script ]] || . "$script" >/dev/null; done
  set -eu
}

install_packages() {
  case $STIMFORGE_PACKAGES:$1 in
    none:*) ;;
    conda:build | conda:test | conda:python) use_conda ;;
    conda:*) echo "Nothing is installed for '$1'. tools/packages.txt lists the Debian packages that it needs." >&2 ;;
    apt:*)
      local missing
      missing=$(missing_packages "$1" | xargs)
      [[ -n $missing ]] || return 0
      echo "Installing with apt: $missing" >&2
      as_root apt-get update -qq
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
      ;;
    *)
      echo "STIMFORGE_PACKAGES is '$STIMFORGE_PACKAGES', but must be apt, conda or none." >&2
      exit 2
      ;;
  esac
}

install_python() {
  local list=tools/requirements-$1.txt
  install_packages python
  cmp -s "$list" "build/venv/$1.txt" && return
  echo "Installing $list into build/venv" >&2
  python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check -r "$list"
  cp "$list" "build/venv/$1.txt"
}

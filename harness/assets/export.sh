kubeconfig=$(realpath "${1:?usage: $0 KUBECONFIG}")
here=$(dirname "$(realpath "$0")")
namespace=${NAMESPACE:-reproduce-$$}
work=$(mktemp -d)
mkdir "$work/config" "$work/plugins"
cd "$work/config"
trap 'echo "== The state is in $work/config, and the objects are in the namespace $namespace."' EXIT

# Providers prefer these to any kubeconfig, so one of them could aim this run at another cluster.
unset "${!KUBE_@}" "${!HELM_KUBE@}" "${!TF_CLI_ARGS@}" KUBECONFIG
export TF_VAR_namespace=$namespace TF_VAR_kubeconfig=$kubeconfig TF_IN_AUTOMATION=1

k() { command "${KUBECTL:-kubectl}" --kubeconfig "$kubeconfig" "$@"; }
tf() { "$engine" "$@" 2>&1 | tee -a "$work/said"; }
step() { printf '\n== %s\n' "$1" && : >"$work/said"; }
fail() { echo "FAILED: $1" >&2 && exit 1; }

# Prints one of the files beside this script, with this run's namespace in it.
file() { sed "s/$placeholder/$namespace/g" "$here/$1"; }

# install_crd NAME FILE. Replacing a CRD can erase fields of its objects, so only one with our label is replaced.
install_crd() {
  local label=tfconform-reproduction found ours
  found=$(k get crd "$1" --ignore-not-found -o name)
  ours=$(k get crd --field-selector "metadata.name=$1" --selector "$label" -o name)
  if [ "$found" = "$ours" ]; then
    k apply --server-side --force-conflicts -f "$here/$2"
    k label --overwrite crd "$1" "$label=true"
  elif ! k diff --server-side --force-conflicts -f "$here/$2" >/dev/null; then
    echo "The cluster has another definition of the CRD $1. Delete it, or use another cluster." >&2 && exit 2
  fi
  k wait --for condition=Established "crd/$1"
}

# Makes a folder beside this script the configuration.
stage() {
  find . -type f ! -name 'terraform.*' ! -name '*.tfplan' ! -name release_override.tf ! -path './.terraform*' -delete
  cp -R "$here/$1/." .
  while IFS= read -r path; do file "$1/$path" >"$path"; done < <(cd "$here/$1" && grep -rlF -- "$placeholder" .)
}

# release VERSION BINARY: goes on with the binary if there is one, and else with that release from the registry.
release() {
  if [ -n "$2" ]; then
    ln -sf "$(cd "$started_in" && realpath "$2")" "$work/plugins/terraform-provider-${source##*/}"
    printf 'provider_installation {\n  dev_overrides { "%s" = "%s" }\n  direct {}\n}\n' "$source" "$work/plugins" >"$work/cli.tfrc"
    export TF_CLI_CONFIG_FILE=$work/cli.tfrc
  else
    rm -f "$work/plugins"/* && : >"$work/cli.tfrc"
    printf 'terraform {\n  required_providers {\n    %s = { source = "%s", version = "%s" }\n  }\n}\n' \
      "${source##*/}" "$source" "$1" >release_override.tf
    "$engine" init -no-color -input=false -upgrade || echo "== Going on without init, as dev_overrides would allow."
  fi
}

# Whether the engine has said this in this step, however it wrapped its lines.
said() { [[ $(tr -s '[:space:]' ' ' <"$work/said") == *"$1"* ]]; }

# What this step's plan does to the resource with this address, or to each resource: one action a line.
planned() {
  sed -n -E -e 's/^  # (.+) will be (create|update)d( in-place)?$/\2 \1/p' -e 's/^  # (.+) will be destroyed$/delete \1/p' \
    -e 's/^  # (.+) (must|will) be replaced.*/replace \1/p' "$work/said" | while read -r action address; do
    address=${address% is tainted, so *}
    if [[ -z ${1:-} || $address == "$1" || $address == "$1["* ]]; then echo "$action"; fi
  done
}

# expect ADDRESS ACTION...: the plan does one of these. An empty address means every resource.
expect() {
  local actions action
  actions=$(planned "$1")
  for action in ${actions:-no-op}; do
    [[ " ${*:2} " == *" $action "* ]] || fail "the plan would $action ${1:-a resource}; expected: ${*:2}"
  done
}

# Runs a look at the cluster, unless only the engine's commands are wanted.
look() { [ -n "${ENGINE_ONLY:-}" ] || "$@" || fail "$*"; }

# within SECONDS COMMAND...: tries again until it succeeds.
within() {
  local end=$((SECONDS + $1))
  until "${@:2}"; do [ "$SECONDS" -lt "$end" ] && sleep 0.5 || return 1; done
}

# as_declared FILE MANAGER: a plain client's apply would change nothing.
as_declared() { file "$1" | k diff --server-side --force-conflicts --field-manager "$2" -f -; }
exists() { file "$1" | k get -f - -o name >/dev/null; }
absent() { local found && found=$(file "$1" | k get -f - -o name --ignore-not-found) && [ -z "$found" ]; }

# field FILE JSONPATH VALUE: the live object has this value there. An empty value means none.
field() {
  local found
  # kubectl makes a list of whatever it reads from a pipe, and fails on an index past a list's end.
  found=$(file "$1" | k get -f - -o "jsonpath={.items[0]$2}" 2>/dev/null) || found=
  [ "$found" = "$3" ] || { echo "$2 is '$found'" >&2 && return 1; }
}

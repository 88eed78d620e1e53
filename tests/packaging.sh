#!/bin/sh
# Builds a manylinux wheel from the sdist into dist/, and tests it in a new environment for each
# Python. The first, which should be the oldest, builds it, gets the oldest NumPy and cffi that the
# package allows, and also installs the last commit through git.
# Usage: packaging.sh PYTHON [LATER_PYTHON...]
set -eu
python=$1 root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Outside the checkout, so that only what was installed can be imported.
mkdir tests
for file in helpers.py vectors.json test_vectors.py test_installation.py; do
    cp "$root/tests/$file" tests
done

# test_with PYTHON REQUIREMENT...
test_with() {
    "$1" -m venv --clear environment
    shift
    environment/bin/pip install --quiet --disable-pip-version-check pytest "$@"
    environment/bin/python -m pytest --quiet tests
    echo "passed on $(environment/bin/python --version): $*"
}

"$python" -m build --quiet --outdir built "$root"
# auditwheel looks for patchelf on the path.
PATH=$(dirname "$python"):$PATH "$python" -m auditwheel repair --wheel-dir repaired built/*.whl
wheel=$(ls "$work"/repaired/*-abi3-manylinux*.whl)

# The lowest versions in the line of pyproject.toml that names the dependencies.
oldest=$(sed -n '/^dependencies = /{s/.*\[//; s/[]",]//g; s/>=/==/g; p;}' "$root/pyproject.toml")
test_with "$python" "$wheel" $oldest
shift
for later in "$@"; do test_with "$later" "$wheel"; done
test_with "$python" "git+file://$root"

mkdir -p "$root/dist"
cp built/*.tar.gz "$wheel" "$root/dist"

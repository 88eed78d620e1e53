#!/bin/sh
# Installs a wheel built from the sdist, and the last commit through git, each into a new
# environment outside the checkout. Usage: packaging.sh PYTHON
set -eu
python=$1 root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$python" -m build --quiet --outdir dist "$root"
for source in dist/*-py3-none-*.whl "git+file://$root"; do
    "$python" -m venv --clear environment
    environment/bin/pip install --quiet "$source"
    environment/bin/python - <<'PYTHON'
from importlib.resources import files
from pathlib import Path

import n4m_metrics as nm

assert nm.adjusted_rand_index(list("AAABBB"), [1, 1, 2, 2, 2, 3]) == 2 / 17
assert Path(nm.get_include(), "n4m", "metrics.h").is_file()
assert all((files(nm) / name).is_file() for name in ("py.typed", "_sources/count_pairs.cu"))
PYTHON
    echo "installed and ran: $source"
done

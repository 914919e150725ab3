#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the grader's image.
set -euo pipefail
umask 022

if ! /usr/bin/python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-venv libseccomp2 ca-certificates
fi

# An environment of its own, because Gradescope's harness runs on the system's Python.
# It is built from /usr/bin/python3, which the unprivileged user can read.
/usr/bin/python3 -m venv /autograder/venv
cd /autograder/source
pip=(/autograder/venv/bin/python -m pip install --no-cache-dir)

# PyPI's torch brings gigabytes of CUDA libraries, so the CPU build comes first.
"${pip[@]}" --no-deps --index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" "$(grep '^torch==' requirements.txt)"
"${pip[@]}" -r requirements.txt -r requirements-grader.txt

# A broken image should fail here, and not on a student's upload.
/autograder/venv/bin/python -c 'import pyseccomp, autograder.gradescope.__main__, assignment3.atari.evaluation'

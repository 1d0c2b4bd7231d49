# shellcheck shell=bash
# The proofs: Clang's front end, LLVM's opt, and the solver.

Z3_VERSION=5.5.0.0

for_prove() {
    for_build
    packages clang-19 llvm-19
    python_tools
    compgen -G "$TOOLS/venv/lib/*/site-packages/z3_solver-$Z3_VERSION.dist-info" >/dev/null && return
    say "installing Z3 into $TOOLS/venv"
    quietly "$TOOLS/venv/bin/pip" install "z3-solver==$Z3_VERSION"
}

test_needs_proofs() { for_prove; }

# Builds every target of two libclc releases, one job each. Copy it to .github/workflows/ in a fork of clcforge.
name: libclc
on: [push, workflow_dispatch]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Pack clcforge
        run: |
          npm ci --ignore-scripts
          mkdir -p inputs/trees
          npm pack --pack-destination inputs
      - uses: actions/checkout@v4
        with:
          repository: llvm/llvm-project
          ref: release/19.x
          sparse-checkout: |
            libclc
            cmake
          path: inputs/trees/19
      - uses: actions/checkout@v4
        with:
          repository: llvm/llvm-project
          ref: release/22.x
          sparse-checkout: |
            libclc
            cmake
          path: inputs/trees/22
      - name: List releases × targets
        id: matrix
        run: |
          matrix=$(for tree in inputs/trees/*; do node dist/clcforge.js targets "$tree" --matrix || exit; done |
            jq --slurp --compact-output '{include: map(.include[])}')
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"
          # An artifact keeps no symbolic link, and the trees have some.
          tar --create --gzip --exclude=.git --file inputs.tgz --directory inputs .
      - uses: actions/upload-artifact@v4
        with:
          name: inputs
          path: inputs.tgz

  build:
    needs: plan
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    env:
      RELEASE: ${{ matrix.release }}
      TARGET: ${{ matrix.target }}
      LLVM: ${{ matrix.llvm }}
      CLCFORGE_CACHE_DIR: cache
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # For the versions of LLVM that the runner's apt lacks.
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          name: inputs
      - name: Unpack
        run: |
          tar --extract --file inputs.tgz
          tar --extract --file clcforge-*.tgz
      - name: Get the tools
        run: node package/dist/clcforge.js doctor "trees/$RELEASE" -t "$TARGET" --llvm "$LLVM" --install
      # A saved cache cannot be replaced, so each run saves its own and starts from the newest.
      - uses: actions/cache@v4
        with:
          path: cache
          key: clcforge/${{ matrix.release }}/${{ matrix.target }}/${{ github.run_id }}
          restore-keys: clcforge/${{ matrix.release }}/${{ matrix.target }}/
      - name: Build
        run: node package/dist/clcforge.js build "trees/$RELEASE" -t "$TARGET" --llvm "$LLVM" -o out
      # `clcforge install --from` takes this folder as it is downloaded.
      - uses: actions/upload-artifact@v4
        with:
          name: libclc-${{ matrix.release }}-${{ matrix.target }}
          path: out

# A provider's repository calls this workflow. docs/ci.md has the lines for that.
name: Conformance

on:
  workflow_call:
    inputs:
      provider:
        description: The source of the provider that the repository builds.
        type: string
        default: hashicorp/kubernetes
      build:
        description: A shell command that builds the provider, run at the top of the repository.
        type: string
        default: CGO_ENABLED=0 go build -o terraform-provider .
      binary:
        description: The file that the build makes.
        type: string
        default: terraform-provider
      kubernetes:
        description: Kubernetes versions, separated by spaces.
        type: string
        default: "1.33 1.34"
      engines:
        description: Engines, separated by spaces.
        type: string
        default: tofu terraform
      cluster:
        description: The kind of cluster.
        type: string
        default: kind
      shards:
        description: How many jobs share the matrix.
        type: number
        default: 4
      arguments:
        description: More arguments for `tfconform run`, split at spaces.
        type: string
        default: ""
      name:
        description: What the artifacts' names begin with. Two calls in one workflow need different ones.
        type: string
        default: tfconform
    secrets:
      token:
        description: A token that can read tfconform's repository, if that is private. The caller's own cannot.
        required: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      shards: ${{ steps.shards.outputs.list }}
    steps:
      - name: Number the shards
        id: shards
        env:
          SHARDS: ${{ inputs.shards }}
        run: |
          if ! [[ $SHARDS =~ ^[1-9][0-9]*$ ]]; then
            echo "::error::shards is $SHARDS; give a whole number from 1"
            exit 2
          fi
          echo "list=[$(seq --separator , "$SHARDS")]" >> "$GITHUB_OUTPUT"

      - uses: actions/checkout@v6
        with:
          path: provider
          persist-credentials: false
      - uses: actions/setup-go@v6
        if: hashFiles('provider/go.mod') != ''
        with:
          go-version-file: provider/go.mod
          cache-dependency-path: provider/go.sum
      - name: Build the provider
        working-directory: provider
        env:
          BUILD: ${{ inputs.build }}
          BINARY: ${{ inputs.binary }}
        run: |
          bash -eo pipefail -c "$BUILD"
          install -D -- "$BINARY" "$RUNNER_TEMP/programs/provider"

      # tfconform comes from the commit that holds this file. actionlint does not know these two properties of `job`
      # yet, so they are read through JSON.
      - uses: actions/cache@v5
        id: harness
        with:
          path: ${{ runner.temp }}/harness
          key: tfconform-program-${{ runner.os }}-${{ runner.arch }}-${{ fromJSON(toJSON(job)).workflow_sha }}
      - uses: actions/checkout@v6
        if: steps.harness.outputs.cache-hit != 'true'
        with:
          repository: ${{ fromJSON(toJSON(job)).workflow_repository }}
          ref: ${{ fromJSON(toJSON(job)).workflow_sha }}
          path: tfconform
          token: ${{ secrets.token || github.token }}
          persist-credentials: false
      - name: Download tfconform, or else build it
        if: steps.harness.outputs.cache-hit != 'true'
        env:
          REPOSITORY: ${{ fromJSON(toJSON(job)).workflow_repository }}
          COMMIT: ${{ fromJSON(toJSON(job)).workflow_sha }}
        run: |
          address=$GITHUB_SERVER_URL/$REPOSITORY
          archive=tfconform-x86_64-unknown-linux-musl
          # A private repository answers nothing here, and is then built.
          tags=$(GIT_TERMINAL_PROMPT=0 git ls-remote --tags "$address" 'v*' | sed -n "s|^$COMMIT\trefs/tags/||p") || true
          for tag in $tags; do
            # An annotated tag's commit is listed as TAG^{}.
            release=$address/releases/download/${tag%'^{}'}
            if curl --fail --fail-early --silent --show-error --location --retry 3 --remote-name-all \
              "$release/$archive.tar.gz" "$release/$archive.sha256"; then
              sha256sum --check "$archive.sha256"
              mkdir -p "$RUNNER_TEMP/harness/bin"
              tar --extract --file "$archive.tar.gz" --directory "$RUNNER_TEMP/harness/bin" tfconform
              exit
            fi
          done
          echo "No release has a binary of $COMMIT, so it is built."
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --path tfconform --root "$RUNNER_TEMP/harness"

      # An artifact loses its files' permissions, and an archive keeps them.
      - name: Pack the programs
        run: |
          cp "$RUNNER_TEMP/harness/bin/tfconform" "$RUNNER_TEMP/programs/"
          tar --create --file "$RUNNER_TEMP/programs.tar" --directory "$RUNNER_TEMP" programs
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name }}-programs
          path: ${{ runner.temp }}/programs.tar
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.build.outputs.shards) }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: ${{ inputs.name }}-programs
          path: ${{ runner.temp }}
      - uses: actions/cache@v5
        with:
          path: ~/.cache/tfconform
          key: tfconform-downloads-${{ runner.os }}-${{ runner.arch }}-${{ fromJSON(toJSON(job)).workflow_sha }}-${{ inputs.name }}-${{ inputs.cluster }}-${{ inputs.kubernetes }}-${{ inputs.engines }}-${{ matrix.shard }}
      - name: Run the shard
        env:
          PROVIDER: ${{ inputs.provider }}
          KUBERNETES: ${{ inputs.kubernetes }}
          ENGINES: ${{ inputs.engines }}
          CLUSTER: ${{ inputs.cluster }}
          ARGUMENTS: ${{ inputs.arguments }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ inputs.shards }}
        run: |
          tar --extract --file "$RUNNER_TEMP/programs.tar" --directory "$RUNNER_TEMP"
          set -o noglob
          flags=(--provider "$PROVIDER@$RUNNER_TEMP/programs/provider" --cluster "$CLUSTER" --shard "$SHARD/$SHARDS")
          for version in $KUBERNETES; do flags+=(--kubernetes "$version"); done
          for engine in $ENGINES; do flags+=(--engine "$engine"); done
          for argument in $ARGUMENTS; do flags+=("$argument"); done
          "$RUNNER_TEMP/programs/tfconform" run "${flags[@]}" --json "$RUNNER_TEMP/shard-$SHARD.json"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ inputs.name }}-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.json
          overwrite: true

  report:
    needs: [build, shard]
    # A skipped job counts as passed where it is a required check, so this one runs, and fails, after a failed build.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: ${{ inputs.name }}-programs
          path: ${{ runner.temp }}
      - uses: actions/download-artifact@v8
        with:
          pattern: ${{ inputs.name }}-shard-*
          path: shards
          merge-multiple: true
      - name: Merge the shards
        run: |
          tar --extract --file "$RUNNER_TEMP/programs.tar" --directory "$RUNNER_TEMP"
          status=0
          "$RUNNER_TEMP/programs/tfconform" report shards/*.json --json report/report.json --junit report/junit.xml \
            --markdown report/summary.md --html report/index.html || status=$?
          if [[ -f report/summary.md ]]; then
            cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ inputs.name }}-report
          path: report
          overwrite: true

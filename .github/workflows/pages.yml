# Tests every change, and publishes the default branch on GitHub Pages. A fork needs no edits.
name: Test and publish

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian packages all three browser engines with their drivers.
    container: python:3.15-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Check and test
        env:
          # The job runs as root, but its HOME belongs to the runner's user, which Firefox and pip object to.
          HOME: /root
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
      - name: Build the site
        env:
          HOME: /root
        run: .venv/bin/overfitlab build site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
          include-hidden-files: true # The site has a .nojekyll.

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

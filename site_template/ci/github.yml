# Publishes the team's memory on GitHub Pages. Under Settings > Pages, set the source to
# "GitHub Actions" and the visibility to "Private".
name: Pages

on:
  push:
  workflow_dispatch:

permissions: {}

jobs:
  publish:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # dates and changes come from the whole history
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Stop if the site would be public
        run: python .ci/check_pages.py github
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ALLOW_PUBLIC_PAGES: ${{ vars.ALLOW_PUBLIC_PAGES }}
      - name: Install
        run: |
          pip install -r requirements.txt
          command -v agent-memory || { echo "Fill in requirements.txt."; exit 1; }
      - run: agent-memory build --strict --site-dir site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4

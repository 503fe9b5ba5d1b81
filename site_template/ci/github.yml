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
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # dates and changes come from the whole history
          persist-credentials: false
      - uses: actions/setup-python@v7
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
      - id: pages
        uses: actions/configure-pages@v6
      - name: Give the site its address, unless mkdocs.yml does
        run: |
          grep -q '^site_url:' mkdocs.yml || printf '\nsite_url: "%s/"\n' "${PAGES_URL%/}" >> mkdocs.yml
        env:
          PAGES_URL: ${{ steps.pages.outputs.base_url }}
      - run: agent-memory build --strict --site-dir site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5

# Publishes the team's memory on GitLab Pages. Under Settings > General > Visibility, set Pages to
# "Only project members". Store a token with the read_api scope as the masked CI/CD variable
# PAGES_CHECK_TOKEN, so that the job can check that setting.
publish:
  image: python:3.12
  pages: true
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: pages
  variables:
    GIT_DEPTH: "0" # dates and changes come from the whole history
  script:
    - python .ci/check_pages.py gitlab
    - pip install -r requirements.txt
    - command -v agent-memory || { echo "Fill in requirements.txt."; exit 1; }
    # Give the site its address, unless mkdocs.yml does.
    - |
      grep -q '^site_url:' mkdocs.yml || printf '\nsite_url: "%s/"\n' "${CI_PAGES_URL%/}" >> mkdocs.yml
    - agent-memory build --strict --site-dir public
  artifacts:
    paths:
      - public
    access: developer # or a public project would offer the site as a download

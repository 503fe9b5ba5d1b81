site_name: Agent memory
# Where the site is published. The feed, the sitemap and the 404 page need it.
# The Pages workflows fill it in while this line is a comment.
# site_url: https://example.com/memory/

theme:
  name: material
  icon:
    logo: material/brain
  features:
    - content.code.copy
    - navigation.sections
    - navigation.top
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins:
  agent-memory:
    mount: ""
    # The answers to `agent-memory audit`. A project goes out only once it has a yes.
    # audit: audit.txt
    # What `review`, `describe` and `mark` conclude. Commit it, and the whole team sees it.
    # reviews: reviews
    # Without `sources`, the site shows the memory of the user who builds it.
    # sources:
    #   - ~/.claude/projects
    #   - ../shop

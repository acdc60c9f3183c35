# `make docs` renders a copy of these notebooks with their stored outputs, and runs none of them.
# .ci/docs.py makes that copy, and adds the other pages, the sidebar and the files of .ci/site.
project:
  type: website
  render: ["**/*.ipynb", api.md, changelog.md, data.md]
  resources: [katex/katex.min.*, katex/fonts/*.woff2, "results/**"]

website:
  title: capsrepro
  page-navigation: true
  sidebar:
    style: floating
    search: true
    collapse-level: 2

format:
  html:
    theme: [cosmo, site.scss]
    filters: [tables.lua]
    toc: true
    code-overflow: wrap
    html-math-method:
      method: katex
      url: /katex/
    grid:
      body-width: 950px

execute:
  enabled: false

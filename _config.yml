title: Principal Component Analysis, Derived and Checked
author: The pcalib authors
copyright: "2027"
only_build_toc_files: true

execute:
  execute_notebooks: force
  timeout: 120
  allow_errors: false
  stderr_output: error

parse:
  myst_enable_extensions: [attrs_block, colon_fence, dollarmath, deflist, substitution]

bibtex_bibfiles: [references.bib]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

html:
  # Citations link here, unless BOOK_BASE_URL is set. With neither, to the page's own address
  # if that is public.
  baseurl: ""
  extra_footer: Text under CC BY 4.0. Code under the MIT license.

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.linkcode
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx_proof
    - sphinx-mathjax-offline
  local_extensions:
    printing: book/_ext
    results_page: book/_ext
    website: book/_ext
  config:
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    html_title: Principal Component Analysis, Derived and Checked
    html_theme_options:
      back_to_top_button: false
      navbar_persistent: []
      footer_content_items: [ways-out.html, copyright.html, extra-footer.html]
    math_numfig: true
    mathjax3_config:
      # A formula in a folded solution cannot measure the text around it.
      chtml: {matchFontHeight: false, scale: 1.06}
    napoleon_use_param: false
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    templates_path: [_templates]

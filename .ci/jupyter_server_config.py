"""Keep a clone clean under JupyterLab, which saves its kernel's version into an open notebook."""

from nbdev.clean import clean_jupyter

get_config().ContentsManager.pre_save_hook = clean_jupyter  # noqa: F821

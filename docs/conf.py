"""The docs site. Build it with `sphinx-build -W docs build/site`."""

import sys
import warnings
from importlib.metadata import version as installed
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))
warnings.simplefilter("error", UserWarning)  # an example that warns fails the build

project = "pyfactominer"
release = installed(project)
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx_gallery.gen_gallery",
    "numpydoc",
    "api_pages",
]

default_role = "literal"
smartquotes = False  # quotes and dashes are often values and flags, to be typed as they stand
myst_heading_anchors = 3

add_module_names = False
autodoc_typehints = "none"
autodoc_preserve_defaults = True
numpydoc_show_class_members = False  # api_pages lists them
numpydoc_xref_param_type = True  # the class under Returns is a link
toc_object_entries_show_parents = "hide"

sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "gallery",
    "example_extensions": {".py"},
    "filename_pattern": r"\.py$",
    "within_subsection_order": "FileNameSortKey",
    "run_stale_examples": True,  # the product may have changed where an example hasn't
    "capture_repr": (),
    "download_all_examples": False,
    "write_computation_times": False,
    "min_reported_time": 60,
    "show_signature": False,
    "thumbnail_size": (560, 392),
}

html_theme = "furo"
html_title = project
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_show_copyright = False
html_show_sourcelink = False
html_copy_source = False
html_theme_options = {"top_of_page_buttons": []}

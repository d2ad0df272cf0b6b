"""Pickles from before 0.3.0, which name each class and function by the module that it was then in.

Unpickling imports that module, so a finder, which is asked last, makes up those that are gone.
They look each name up in `pickles`, so this file needn't change when the code moves again.
"""

import functools
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from pyfactominer.pickles import find_kind

# By folder, the modules that held a public function, or a class that a user could pickle.
_FOLDERS = {
    "cluster": "dist hclust hcpc hcpc_describe hcpc_result kmeans kmeans_result",
    "core": "aggregated axes canonical covariances moments random rows",
    "descriptions": "catdes choose_ncp condes descfreq describe dimdesc dimdesc_ca",
    "io": "datasets r_objects read",
    "lazy": "discriminant groups reading results rows steps",
    "methods": """
        afd ca ca_result cagalt cagalt_result classifier coeff_rv confusion discrimin
        discrimin_result disjunctive dmfa dmfa_result estim_ncp estim_ncp_pca famd famd_result gfa
        gpa gpa_panova gpa_result hmfa hmfa_result impute impute_result lda lda_result mca
        mca_result mfa mfa_blocks mfa_fit mfa_frequencies mfa_result mfa_table pca pca_result plane
        qda rotate rotate_result simule svd_triplet textual
    """,
    "plots": "bars ellipse_ca ellipses gpa graph_var heatmap mfa pca prefpls scores scree",
    "r": "comparison exchange form forms_discriminant terms",
    "sklearn": "categorical classifier numeric",
    "tables": "blocks calls grouped indicators selectors variable_groups",
    "tables.formulas": "design polynomials syntax terms",
    "text": "infile printout tables",
}
_PACKAGES = {f"pyfactominer.{folder}" for folder in _FOLDERS}
_MODULES = {
    f"pyfactominer.{folder}.{name}" for folder, names in _FOLDERS.items() for name in names.split()
}
# The classes whose kind isn't the name that they had.
_KINDS = {
    "pyfactominer.methods.mfa_fit.Fit": "BalancedPCA",
    "pyfactominer.methods.mfa_frequencies.Frequencies": "MFAFrequencies",
    "pyfactominer.r.forms_discriminant._Unkept": "GroupsWithoutRows",
}
# The modules whose names are found in another module, and not as kinds.
_OFFERED_BY = {
    **{
        f"pyfactominer.lazy.{name}": "pyfactominer.lazy.old_fits"
        for name in _FOLDERS["lazy"].split()
    },
    "pyfactominer.r.exchange": "pyfactominer.r",
    "pyfactominer.sklearn.categorical": "pyfactominer.sklearn",
    "pyfactominer.sklearn.classifier": "pyfactominer.sklearn",
    "pyfactominer.sklearn.numeric": "pyfactominer.sklearn",
}


def find_moved(module: str, name: str) -> Any:
    """What an old pickle means by `module.name`.

    A module that is still there, but has lost such a name, takes this as its `__getattr__`.
    """
    if name.startswith("__"):  # such as __path__, which must not be that of the package
        found = None
    elif module in _OFFERED_BY:
        found = getattr(import_module(_OFFERED_BY[module]), name, None)
    else:
        found = find_kind(_KINDS.get(f"{module}.{name}", name))
    if found is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return found


class _GoneModules(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _MODULES and name not in _PACKAGES:
            return None
        return ModuleSpec(name, self, is_package=name in _PACKAGES)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in _MODULES:
            vars(module)["__getattr__"] = functools.partial(find_moved, module.__name__)


sys.meta_path.append(_GoneModules())

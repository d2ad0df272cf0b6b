"""Pickles from before 0.3.0, which name each class by the module that it was then in.

Unpickling imports that module, so a finder answers for those that are gone. It is asked last.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each module of today, with the earlier ones whose classes it holds.
_MERGED = {
    "core.cluster.kmeans": [
        "core.kmeans_centres",
        "core.kmeans_sweeps",
        "core.kmeans_stages",
        "core.kmeans",
    ],
    "core.cluster.tree": ["core.tree"],
    "core.cluster.ward": ["core.ward_search", "core.ward_partners"],
    "core.discriminant.canonical": ["core.canonical"],
    "core.discriminant.linear": ["core.student"],
    "core.discriminant.quadratic": ["core.quadratic"],
    "core.factorial.aggregated": ["core.aggregated"],
    "core.factorial.axes": ["core.axes", "core.projection"],
    "core.factorial.covariances": ["core.covariances"],
    "core.factorial.imputation": ["core.imputation"],
    "core.factorial.procrustes": ["core.procrustes"],
    "core.factorial.profiles": ["core.sparse_spectrum"],
    "core.factorial.resampling": ["core.held_out"],
    "core.factorial.rotation": ["core.rotation"],
    "core.factorial.rv": ["core.rv"],
    "io.write": ["text.infile"],
    "lazy.old_fits": [
        "lazy.discriminant",
        "lazy.groups",
        "lazy.reading",
        "lazy.results",
        "lazy.rows",
        "lazy.steps",
    ],
    "methods.ca": ["methods.ca_table", "methods.ca_result"],
    "methods.choose_ncp": ["descriptions.choose_ncp_sample", "descriptions.choose_ncp"],
    "methods.cluster.hclust": ["cluster.dist", "cluster.hclust"],
    "methods.cluster.hcpc": [
        "cluster.hcpc_input",
        "cluster.hcpc_describe",
        "cluster.hcpc_result",
        "cluster.hcpc",
    ],
    "methods.cluster.kmeans": ["cluster.kmeans_result", "cluster.kmeans"],
    "methods.describe.catdes": ["descriptions.catdes", "descriptions.descfreq"],
    "methods.describe.condes": ["descriptions.condes"],
    "methods.describe.describe": ["descriptions.describe"],
    "methods.describe.dimdesc": ["descriptions.dimdesc_ca", "descriptions.dimdesc"],
    "methods.discriminant.afd": ["methods.afd"],
    "methods.discriminant.classifier": ["methods.classifier"],
    "methods.discriminant.confusion": ["methods.confusion"],
    "methods.discriminant.discrimin": [
        "methods.discrimin_result",
        "methods.discrimin_table",
        "methods.discrimin",
    ],
    "methods.discriminant.lda": ["methods.lda_result", "methods.lda"],
    "methods.discriminant.qda": ["methods.qda"],
    "methods.engine.factorial": ["methods.plane", "methods.factorial", "methods.linear"],
    "methods.engine.study": [
        "methods.analysis",
        "methods.supplementary",
        "methods.active",
        "methods.study",
    ],
    "methods.estim_ncp": ["methods.estim_ncp_pca"],
    "methods.famd": ["methods.famd_result", "methods.famd_table"],
    "methods.gfa": ["methods.svd_triplet"],
    "methods.impute": ["methods.impute_result", "methods.impute_table"],
    "methods.mca": ["methods.mca_result", "methods.mca_table"],
    "methods.mfa.fit": ["methods.mfa_fit", "methods.mfa_blocks"],
    "methods.mfa.hmfa": ["methods.hmfa_result", "methods.hmfa"],
    "methods.mfa.mfa": ["methods.mfa_result"],
    "methods.mfa.table": ["methods.mfa_frequencies", "methods.mfa_table"],
    "methods.multitable.cagalt": ["methods.cagalt_result", "methods.cagalt"],
    "methods.multitable.coeff_rv": ["methods.coeff_rv"],
    "methods.multitable.dmfa": ["methods.dmfa_result", "methods.dmfa"],
    "methods.multitable.gpa": ["methods.gpa_panova", "methods.gpa_result", "methods.gpa"],
    "methods.pca": ["methods.pca_result"],
    "methods.rotate": ["methods.rotate_turn", "methods.rotate_result", "methods.rotate_recipes"],
    "r.checking.comparer": ["r.comparison"],
    "results.blocks": ["tables.blocks"],
    "results.layout": ["text.tables"],
    "results.printout": ["text.printout", "text.printable", "text.overview"],
    "results.recipe": ["tables.calls", "tables.originals"],
    "results.record": ["tables.record"],
    "results.result": ["methods.result"],
    "sklearn": ["sklearn.base", "sklearn.numeric", "sklearn.categorical", "sklearn.classifier"],
    "tables.formulas.design": ["tables.formulas.fitting"],
    "tables.formulas.evaluation": ["tables.formulas.polynomials"],
    "tables.formulas.syntax": ["tables.formulas.terms"],
    "text.script": ["text.script_python"],
    "text.summary": ["text.summary_options"],
}
_HOMES = {f"pyfactominer.{old}": new for new, olds in _MERGED.items() for old in olds}
_FOLDERS = {old.rpartition(".")[0] for old in _HOMES}
_RENAMED = {"pyfactominer.methods.mfa_fit": {"Fit": "BalancedPCA"}}


class _GoneModules(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _HOMES and name not in _FOLDERS:
            return None
        return ModuleSpec(name, self, is_package=name in _FOLDERS)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in _HOMES:
            today = vars(import_module(f"pyfactominer.{_HOMES[module.__name__]}"))
            renamed = {old: today[new] for old, new in _RENAMED.get(module.__name__, {}).items()}
            vars(module).update(today | renamed | vars(module))


sys.meta_path.append(_GoneModules())

"""Which documented differences from R an analysis meets.

A function on which R is always right needs no entry here.
"""

from collections.abc import Callable
from typing import Any

from pyfactominer.r.corrections import (
    clusters,
    descriptions,
    discriminant,
    factorial,
    missing,
    tables,
    words,
)
from pyfactominer.r.corrections.case import Case

RULES: dict[str, Callable[[Case], None]] = {
    "PCA": factorial.pca,
    "CA": factorial.ca,
    "MCA": factorial.mca,
    "FAMD": factorial.famd,
    "estim_ncp": factorial.estim_ncp,
    "MFA": tables.mfa,
    "HMFA": tables.hmfa,
    "DMFA": tables.dmfa,
    "GPA": tables.gpa,
    "coeffRV": tables.coeff_rv,
    "CaGalt": words.cagalt,
    "textual": words.textual,
    "simule": words.simule,
    "dimdesc": descriptions.dimdesc,
    "condes": descriptions.condes,
    "catdes": descriptions.catdes,
    "descfreq": descriptions.descfreq,
    "HCPC": clusters.hcpc,
    "kmeans": clusters.kmeans,
    "lda": discriminant.lda,
    "qda": discriminant.qda,
    "discrimin": discriminant.discrimin,
    "randtest": discriminant.randtest,
    "imputePCA": missing.impute,
    "imputeMCA": missing.impute,
    "imputeFAMD": missing.impute,
    "estim_ncpPCA": missing.estim_ncp_pca,
}


def corrected(result: Any) -> Case:
    """The corrections that a result's input meets, and the equivalent arguments that they make."""
    case = Case.of(result)
    if case.function in RULES:
        RULES[case.function](case)
    return case

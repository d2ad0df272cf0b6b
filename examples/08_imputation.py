"""
imputePCA: filling the gaps
===========================

A tenth of the wines' tasting scores are hidden, then estimated in two ways and compared with the
truth.
"""

import matplotlib.pyplot as plt
import numpy as np

import pyfactominer as fm

wine = fm.load_dataset("wine").iloc[:, 2:]
hidden = np.random.default_rng(1).random(wine.shape) < 0.1
holed = wine.mask(hidden)

estimates = {
    "Column means": holed.fillna(holed.mean()),
    "imputePCA": fm.imputePCA(holed, ncp=fm.estim_ncpPCA(holed).ncp).completeObs,
}
truth = ((wine - wine.mean()) / wine.std()).to_numpy()[hidden]

_, panels = plt.subplots(1, 2, figsize=(8, 4.2), sharex=True, sharey=True, layout="constrained")
for panel, (name, filled) in zip(panels, estimates.items(), strict=True):
    estimate = ((filled - wine.mean()) / wine.std()).to_numpy()[hidden]
    panel.axline((0, 0), slope=1, color="grey", linewidth=1)
    panel.scatter(truth, estimate, s=18)
    panel.set_title(f"{name}: off by {np.abs(estimate - truth).mean():.2f}")
    panel.set(xlabel="True score, standardised", aspect="equal")
panels[0].set_ylabel("Estimate")

# %%
# A mean says the same of every wine. `imputePCA` reads the wine's other scores, and comes nearer
# to the diagonal.
#
# More in :doc:`/missing-values`. Reference: :doc:`/api/imputePCA`.

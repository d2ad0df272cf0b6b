"""
choose_ncp: how many axes are real
==================================

This table is made of three hidden factors, plus noise, so the right answer is known.
"""

import numpy as np

import pyfactominer as fm

rng = np.random.default_rng(1)
table = rng.normal(size=(150, 3)) @ rng.normal(size=(3, 12)) + rng.normal(size=(150, 12))
choice = fm.choose_ncp(fm.PCA(table))
choice.plot()

# %%
# The three rules of thumb miss it. The two rules that try the axes on rows left out find it.

print(choice)

# %%
# More in :doc:`/axes`. Reference: :doc:`/api/choose_ncp`.

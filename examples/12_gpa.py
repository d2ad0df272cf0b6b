"""
GPA: a consensus of configurations
==================================

Smell, sight and taste each place the 21 wines in a space of their own. Procrustes analysis moves,
turns and stretches those configurations until they agree as well as they can.
"""

import pyfactominer as fm

wine = fm.load_dataset("wine")
res = fm.GPA(
    wine.iloc[:, 2:29], group=[5, 3, 10, 9], name_group=["smell", "look", "shaken", "taste"]
)
fm.plotGPApartial(res, draw_partial=["1VAU", "2ING", "T2  "], habillage="group")

# %%
# The RV coefficient says how alike two configurations are, from 0 to 1. The taste is close to
# the smell after shaking, and has least in common with the smell at rest.

print(res.RV.round(2))

# %%
# More in :doc:`/multi-table`. Reference: :doc:`/api/GPA`.

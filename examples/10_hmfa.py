"""
HMFA: groups of groups
======================

The wines' columns form six groups, which fall in turn into what is known before tasting and what
is known after. HMFA balances the groups at both levels.
"""

import pyfactominer as fm

res = fm.HMFA(
    fm.load_dataset("wine"),
    H=[[2, 5, 3, 10, 9, 2], [4, 2]],
    type=["n", "s", "s", "s", "s", "s"],
    name_group=[["origin", "smell", "look", "shaken", "taste", "overall"], ["before", "after"]],
)
res.plot(level=1, partial=["1VAU", "1DAM"], invisible="quali")

# %%
# The two halves agree on axis 1. Axis 2 belongs mostly to what comes before the tasting.

print(res.group.coord[1][["Dim.1", "Dim.2"]].round(2))
res.plot(choix="group")

# %%
# More in :doc:`/mfa`. Reference: :doc:`/api/HMFA`.

"""
MFA: balancing groups of scores
===============================

Tasters scored 21 wines by smell at rest, by sight, by smell after shaking, and by taste. MFA
balances these groups, so that the ten scores of one don't drown the three of another.
"""

import pyfactominer as fm

res = fm.MFA(
    fm.load_dataset("wine"),
    group=[2, 5, 3, 10, 9, 2],
    type=["n", "s", "s", "s", "s", "s"],
    name_group=["origin", "smell", "look", "shaken", "taste", "overall"],
    num_group_sup=["origin", "overall"],
)
res.plot(partial=["1VAU", "1DAM", "T2  "], invisible="quali.sup")

# %%
# Each line leads to where one group alone would put the wine. All four groups share axis 1. Axis
# 2, which sets `T1` and `T2` apart, is found by the nose and hardly at all by the eye.

print(res.group.coord[["Dim.1", "Dim.2"]].round(2))
res.plot(choix="group")

# %%
# More in :doc:`/mfa`. Reference: :doc:`/api/MFA`.

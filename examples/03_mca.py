"""
MCA: a food poisoning
=====================

After an outbreak, 55 children said what they had eaten and which symptoms they had. Whether they
were counted as sick is supplementary.
"""

import pandas as pd

import pyfactominer as fm

poison = fm.load_dataset("poison")
res = fm.MCA(poison, quanti_sup=["Age", "Time"], quali_sup=["Sick", "Sex"])
res.plot(choix="var", invisible="quanti.sup")

# %%
# Axis 1 is the illness: pains, diarrhoea and fever. Of the six foods, the mayonnaise goes with it
# most, and the table bears that out.

print(pd.crosstab(poison["Mayo"], poison["Sick"]))
res.plot(invisible="ind", selectMod="cos2 0.3")

# %%
# More in :doc:`/mca`. Reference: :doc:`/api/MCA`.

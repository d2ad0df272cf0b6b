"""
FAMD: wines and their soils
===========================

Each of 21 Loire wines has a label, a soil and tasting scores. FAMD gives the categorical and the
numeric columns the same say.
"""

import pyfactominer as fm

wine = fm.load_dataset("wine")
scores = ["Fruity", "Spice", "Plante", "Acidity", "Bitterness", "Smooth", "Intensity", "Harmony"]
res = fm.FAMD(wine[["Label", "Soil", *scores]])
res.plot("ind", habillage="Soil")

# %%
# Axis 1 runs from thin, green wines to smooth and harmonious ones. Axis 2 is the soil: the two
# wines of `Env4` are spicy and bitter.

print(wine.groupby("Soil", observed=True)[["Harmony", "Spice", "Bitterness"]].mean().round(2))
res.plot("var")

# %%
# More in :doc:`/mca`. Reference: :doc:`/api/FAMD`.

"""
CaGalt: the words for health
============================

392 people said what health means to them. Older people are also in poorer health, so a plain CA
would mix the two. CaGalt shows the effect that each variable has of its own on the words used.
"""

import pyfactominer as fm

health = fm.load_dataset("health")
res = fm.CaGalt(health.iloc[:, :115], health.iloc[:, 115:], type="n")
res.plot(choix="quali.var", conf_ellip=True)

# %%
# Axis 1 puts the four ages in order, and axis 2 parts men from women. The young say "physically",
# and the old "best" and "main".

res.plot(choix="freq", select="contrib 12")

# %%
# More in :doc:`/multi-table`. Reference: :doc:`/api/CaGalt`.

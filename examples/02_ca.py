"""
CA: who wins which medals
=========================

The table counts Olympic athletics medals from 1992 to 2008, for 24 events and 58 countries. A
country lies on the side of the events in which it wins more than its share.
"""

import pyfactominer as fm

medals = fm.load_dataset("JO")
res = fm.CA(medals)
res.plot(selectCol="contrib 10")

# %%
# Axis 1 parts the long runs from everything else, and Kenya, Ethiopia and Morocco make up two
# thirds of it. Axis 2 goes from the sprints to the discus and the hammer (`Disque`, `Marteau`).

print(res.col.contrib["Dim 1"].nlargest(4).round(1).to_dict())
print(medals.loc[["10000m", "3000mSteeple", "100m", "Disque"], ["ken", "eth", "usa", "ltu"]])

# %%
# More in :doc:`/ca`. Reference: :doc:`/api/CA`.

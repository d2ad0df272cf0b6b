"""
PCA: what makes a decathlete
============================

Ten events, and 41 performances from 2004. Rank, points and competition are supplementary: they are
placed on the axes, and have no part in making them.
"""

import pyfactominer as fm

decathlon = fm.load_dataset("decathlon")
res = fm.PCA(decathlon, quanti_sup=["Rank", "Points"], quali_sup="Competition")
res.plot(choix="var")

# %%
# Axis 1 sets long jumps and throws against slow sprints, so it is overall level. It all but finds
# the points, which it was never given.

print(fm.dimdesc(res)["Dim.1"].quanti.head(3).round(3))

# %%
# The Olympic podium of Sebrle, Clay and Karpov stands apart on the right. Names in capitals are
# performances at the Decastar.

res.plot(habillage="Points", select="contrib 12", invisible="quali")

# %%
# :doc:`/course-pca` goes through this analysis step by step. Reference: :doc:`/api/PCA`.

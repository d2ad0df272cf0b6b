"""
HCPC: kinds of decathlete
=========================

HCPC grows Ward's tree on the axes of an analysis, cuts it, and describes the clusters.
"""

import pyfactominer as fm

decathlon = fm.load_dataset("decathlon")
pca = fm.PCA(decathlon, quanti_sup=["Rank", "Points"], quali_sup="Competition")
res = fm.HCPC(pca)
res.plot(choice="tree")

# %%
# It suggests four clusters. The smallest is the Olympic podium, far above the mean in points.

print(res.desc_ind.para[4].index.tolist())
print(res.desc_var.quanti[4][["v.test", "Mean in category", "Overall mean"]].head(3).round(2))
res.plot(choice="map", draw_tree=False)

# %%
# More in :doc:`/clustering`. Reference: :doc:`/api/HCPC`.
